package io.arrowflux.ipc.decode;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowMessages;
import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.handmade.ChildJvm;
import io.arrowflux.handmade.Wire;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.testing.Edge;
import io.arrowflux.testing.Streams;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class SmallHeapTest {
  private static final int CHUNK_BYTES = 64 << 10;

  @TempDir Path directory;

  /** With {@code -Dhostile.print}, it shows how long each refusal took. */
  @Test
  void hostileInputsAreRefusedIn64Megabytes() throws Exception {
    List<HostileInputs.Input> inputs = HostileInputs.all();
    for (int i = 0; i < inputs.size(); i++) {
      Files.write(directory.resolve(i + ".start"), inputs.get(i).start());
      Files.write(directory.resolve(i + ".endless"), atLeastAChunkOf(inputs.get(i).endless()));
    }

    List<String> printed =
        ChildJvm.run(directory, "64m", jar -> true, Refuser.class, directory.toString());

    for (int i = 0; i < inputs.size(); i++) {
      HostileInputs.Input input = inputs.get(i);
      String prefix = "input " + i + " ";
      List<String> lines = printed.stream().filter(line -> line.startsWith(prefix)).toList();
      if (Boolean.getBoolean("hostile.print")) {
        lines.forEach(line -> System.out.printf("%s: %.150s%n", input.name(), line));
      }
      assertThat(lines)
          .as(input.name())
          .hasSize(Edge.values().length + (input.endless().length == 0 ? 1 : 0))
          .allSatisfy(line -> assertThat(line).contains("ArrowException", input.expected()));
    }
  }

  @Test
  void tenGigabytesPassThroughDecodeAndEncodeIn128Megabytes() throws Exception {
    long batches = Relay.BATCHES;

    assertThat(ChildJvm.run(directory, "128m", jar -> true, Relay.class))
        .contains(
            "rows " + batches * Relay.ROWS, "sum " + batches * (batches - 1) / 2, "gigabytes 10");
  }

  private static byte[] atLeastAChunkOf(byte[] part) {
    var repeated = new ByteArrayOutputStream();
    while (part.length > 0 && repeated.size() < CHUNK_BYTES) {
      repeated.writeBytes(part);
    }
    return repeated.toByteArray();
  }

  /** Decodes each input of a directory through every edge and, if it has an end, from its path. */
  static final class Refuser {
    private Refuser() {}

    public static void main(String[] arguments) throws IOException {
      for (int i = 0; Files.exists(Path.of(arguments[0], i + ".start")); i++) {
        Path start = Path.of(arguments[0], i + ".start");
        Path endless = Path.of(arguments[0], i + ".endless");
        boolean ends = Files.size(endless) == 0;
        Flux<ByteBuffer> bytes =
            ends ? chunks(start) : chunks(start).concatWith(chunks(endless).repeat());
        for (Edge edge : Edge.values()) {
          print(i, edge.decode(bytes, DecodeOptions.defaults(), ArrowStream::batches));
        }
        if (ends) {
          print(i, ArrowFlux.read(start));
        }
      }
    }

    private static void print(int input, Flux<RecordBatch> batches) {
      long began = System.nanoTime();
      String ending =
          batches.then(Mono.just("read")).onErrorResume(e -> Mono.just(e.toString())).block();
      System.out.println(
          "input " + input + " " + (System.nanoTime() - began) / 1_000_000 + " ms " + ending);
    }

    private static Flux<ByteBuffer> chunks(Path path) {
      return Flux.using(
          () -> Files.newInputStream(path),
          in ->
              Mono.fromCallable(() -> nextChunk(in)).repeat().takeWhile(ByteBuffer::hasRemaining));
    }

    private static ByteBuffer nextChunk(InputStream in) throws IOException {
      byte[] chunk = new byte[CHUNK_BYTES];
      return ByteBuffer.wrap(chunk, 0, in.readNBytes(chunk, 0, chunk.length));
    }
  }

  /** Decodes batches whose last value is their number, encodes them, and decodes that to check. */
  static final class Relay {
    static final int BATCHES = 40_000;
    static final int ROWS = 32 << 10;

    private Relay() {}

    public static void main(String[] arguments) {
      byte[] batch = ArrowMessages.encodeBatch(Streams.numbers(0, ROWS));
      Flux<ByteBuffer> input =
          Flux.range(0, BATCHES)
              .map(number -> Wire.view(batch).putLong(batch.length - Long.BYTES, number))
              .startWith(ByteBuffer.wrap(ArrowMessages.encodeSchema(Streams.NUMBERS)));
      var bytes = new AtomicLong();
      var rows = new AtomicLong();
      Long sum =
          ArrowFlux.decode(input, in -> ArrowFlux.encode(in))
              .doOnNext(chunk -> bytes.addAndGet(chunk.remaining()))
              .transform(ArrowFlux::decode)
              .doOnNext(read -> rows.addAndGet(read.rowCount()))
              .reduce(0L, (total, read) -> total + read.column(0).getLong(ROWS - 1))
              .block();
      System.out.printf("rows %s%nsum %s%ngigabytes %s%n", rows, sum, bytes.get() / 1_000_000_000);
    }
  }
}
