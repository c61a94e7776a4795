package io.arrowflux.parquet;

import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Bytes;

/** Reads DELTA_BINARY_PACKED: a first value, and then blocks of differences in packed bits. */
final class DeltaReader {
  private static final int LEAST_MINIBLOCK = 32;

  private final PageInput input;
  private final int miniblocks;
  private final int perMiniblock;
  private long left;
  private long value;
  private boolean started;
  private long leastDelta;
  private Bytes widths = Bytes.EMPTY;
  private int miniblock;
  private Bytes packed = Bytes.EMPTY;
  private int width;
  private int within;

  DeltaReader(PageInput input) {
    this.input = input;
    long perBlock = input.varint();
    long count = input.varint();
    if (count <= 0
        || perBlock <= 0
        || perBlock > Integer.MAX_VALUE
        || perBlock % count != 0
        || perBlock / count % LEAST_MINIBLOCK != 0) {
      throw ArrowException.Kind.MALFORMED.because(
          "a delta block cannot have %d values in %d parts", perBlock, count);
    }
    miniblocks = (int) count;
    perMiniblock = (int) (perBlock / count);
    within = perMiniblock;
    left = input.varint();
    value = input.zigzag();
  }

  /**
   * Moves the input past one whole encoded sequence, so that what follows can be read, and returns
   * a reader for that sequence.
   */
  static DeltaReader taken(PageInput input) {
    Bytes rest = input.peekRest();
    var skipping = new DeltaReader(input);
    for (long values = skipping.left - 1; values > 0; values -= skipping.perMiniblock) {
      skipping.startMiniblock();
    }
    return new DeltaReader(new PageInput(rest));
  }

  boolean hasNext() {
    return left > 0;
  }

  /** The next of a run of 32-bit numbers, which wrap around at that size. */
  int nextInt() {
    return (int) next();
  }

  /** Sums wrap around, as the writers' differences do. */
  long next() {
    if (left-- <= 0) {
      throw PageInput.tooShort();
    } else if (!started) {
      started = true;
      return value;
    } else if (within == perMiniblock) {
      startMiniblock();
    }
    long bit = (long) within++ * width;
    int at = (int) (bit >>> 3);
    int shift = (int) (bit & 7);
    if (bit + width > (long) packed.length() * Byte.SIZE) {
      throw PageInput.tooShort();
    }
    long bits =
        packed.wordAt(at) >>> shift
            | (shift + width > Long.SIZE ? packed.wordAt(at + Long.BYTES) << -shift : 0);
    value += leastDelta + (width == 0 ? 0 : bits & Bitmap.lowBits(width));
    return value;
  }

  private void startMiniblock() {
    if (miniblock == widths.length()) {
      leastDelta = input.zigzag();
      widths = input.take(miniblocks);
      miniblock = 0;
    }
    width = Byte.toUnsignedInt(widths.getByte(miniblock++));
    if (width > Long.SIZE) {
      throw ArrowException.Kind.MALFORMED.because("a page has differences of %d bits", width);
    }
    packed = input.take(Math.min(input.remaining(), (long) perMiniblock / Byte.SIZE * width));
    within = 0;
  }
}
