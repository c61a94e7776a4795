package io.arrowflux.transport.resume;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.Position;
import io.arrowflux.PositionedBatch;
import io.arrowflux.recording.Recording;
import io.arrowflux.transport.testing.Wire;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Kills a server and its client in turn, for five minutes in all, while rows flow both ways. */
class KillingLoad {
  private static final Duration EACH_WIRE = Duration.ofSeconds(Long.getLong("killing.seconds", 75));

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(names = {"TCP", "HTTP", "WEBSOCKET", "FLIGHT"})
  void noRowIsLostOrRepeated(Wire wire) throws Exception {
    int port =
        21_000 + 2 * new Random().nextInt(4_000); // below the ports that the kernel hands out
    var random = new Random(1);
    List<String> roles = List.of("server", "client");
    Process[] ends = {start("server", wire, port), start("client", wire, port)};
    int kills = 0;
    try {
      for (long end = System.nanoTime() + EACH_WIRE.toNanos(); System.nanoTime() < end; kills++) {
        Thread.sleep(2_000 + random.nextInt(3_000));
        assertThat(ends).allMatch(Process::isAlive);
        ends[kills % 2].destroyForcibly().waitFor();
        ends[kills % 2] = start(roles.get(kills % 2), wire, port);
      }
    } finally {
      for (Process each : ends) {
        each.destroyForcibly().waitFor();
      }
    }

    var downloaded = new AtomicLong();
    Recording.in(folder.resolve("downloaded"))
        .read(Position.START)
        .map(PositionedBatch::batch)
        .doOnNext(
            batch -> {
              for (int row = 0; row < batch.rowCount(); row++) {
                assertThat(batch.column(1).getString(row)).isEqualTo("s" + downloaded.get() % 97);
                assertThat(batch.column(0).getLong(row)).isEqualTo(downloaded.getAndIncrement());
              }
            })
        .blockLast();
    LongBuffer uploaded =
        ByteBuffer.wrap(Files.readAllBytes(folder.resolve("uploaded"))).asLongBuffer();
    assertThat(
            IntStream.range(0, uploaded.limit())
                .filter(row -> uploaded.get(row) != row)
                .findFirst())
        .isEmpty();
    assertThat(Math.min(downloaded.get(), uploaded.limit())).isGreaterThan(kills * 2_000L);
    System.out.printf(
        "%s: %d kills, %,d rows downloaded and %,d uploaded%n",
        wire, kills, downloaded.get(), uploaded.limit());
  }

  private Process start(String role, Wire wire, int port) throws IOException {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx256m",
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            KilledProcess.class.getName(),
            role,
            wire.name(),
            "" + port,
            folder.toString())
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .start();
  }
}
