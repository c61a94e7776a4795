package io.arrowflux.fuzz;

import static org.assertj.core.api.Assertions.assertThatCode;

import io.arrowflux.handmade.Wire;
import io.arrowflux.testing.Sample;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Gives the fuzz targets their seeds with seeded damage. Only the typed error may escape. */
class MutationTest {
  private static final long[] EDGES = {
    0,
    1,
    -1,
    2,
    7,
    8,
    13,
    127,
    128,
    255,
    0x7fff,
    0xffff,
    1 << 20,
    Integer.MAX_VALUE,
    Integer.MIN_VALUE,
    1L << 32,
    Long.MAX_VALUE,
    Long.MIN_VALUE
  };

  @Test
  void damagedStreamsAndFilesAreReadOrRefused() {
    mutate(StreamTarget.seeds(), 1, 30_000, StreamTarget::fuzzerTestOneInput);
  }

  @Test
  void damagedLz4FramesAreReadOrRefused() {
    mutate(Lz4Target.seeds(), 2, 20_000, Lz4Target::fuzzerTestOneInput);
  }

  @Test
  void damagedFlatBuffersAreReadOrRefused() {
    mutate(FlatReaderTarget.seeds(), 0, 1_000, FlatReaderTarget::fuzzerTestOneInput);
  }

  /** {@code header} bytes come before the data, whose numbers are aligned from there. */
  private static void mutate(List<byte[]> seeds, int header, int runs, Consumer<byte[]> target) {
    var random = new Random(Long.getLong("mutation.seed", 1));
    for (int run = 0; run < runs * Integer.getInteger("mutation.scale", 1); run++) {
      byte[] input = Sample.pick(random, seeds).clone();
      for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
        damage(input, header, random);
      }
      assertThatCode(() -> target.accept(input))
          .as(() -> HexFormat.of().formatHex(input))
          .doesNotThrowAnyException();
    }
  }

  private static void damage(byte[] input, int header, Random random) {
    int width = 1 << random.nextInt(4);
    int at = header + random.nextInt((input.length - header) / width) * width;
    switch (random.nextInt(6)) {
      case 0 -> input[random.nextInt(input.length)] ^= (byte) (1 << random.nextInt(8));
      case 1 -> input[0] = (byte) random.nextInt();
      case 2 -> input[at] += (byte) random.nextInt(-8, 9);
      case 3 -> System.arraycopy(input, random.nextInt(input.length - width), input, at, width);
      default ->
          System.arraycopy(Wire.longs(EDGES[random.nextInt(EDGES.length)]), 0, input, at, width);
    }
  }
}
