package io.arrowflux.fuzz;

import io.arrowflux.compression.Codec;
import io.arrowflux.handmade.Lz4Frames;
import io.arrowflux.handmade.Wire;
import io.arrowflux.memory.Bytes;
import io.arrowflux.testing.Seeds;
import io.arrowflux.testing.Streams;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Decompresses two bytes of length and then any bytes as LZ4 frames. */
public final class Lz4Target {
  private Lz4Target() {}

  public static void fuzzerTestOneInput(byte[] input) {
    if (input.length < Short.BYTES) {
      return;
    }
    Bytes frames = Bytes.of(input, Short.BYTES, input.length - Short.BYTES);
    byte[] output = new byte[Short.toUnsignedInt(Wire.view(input).getShort())];
    if (Refusals.allow(() -> Codec.LZ4.decompress(frames, output, 0, output.length))) {
      // The reader copies words past their end. None of that may show in the result.
      byte[] dirty = new byte[output.length];
      Arrays.fill(dirty, (byte) -1);
      Codec.LZ4.decompress(frames, dirty, 0, dirty.length);
      if (!Arrays.equals(output, dirty)) {
        throw new AssertionError("the output depends on what the array held before");
      }
    }
  }

  /** Writes the seeds into the given directory. */
  public static void main(String[] arguments) throws IOException {
    Seeds.write(seeds(), arguments[0]);
  }

  static List<byte[]> seeds() {
    var random = new Random(1);
    List<byte[]> seeds = new ArrayList<>();
    for (Lz4Frames frames : Lz4Frames.all(400).toList()) {
      for (int length : new int[] {0, 60, 1500}) {
        byte[] frame = frames.frame(Lz4Frames.content(random, length));
        seeds.add(Streams.concat(Arrays.copyOf(Wire.ints(length), Short.BYTES), frame));
      }
    }
    return seeds;
  }
}
