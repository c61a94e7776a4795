package io.arrowflux.compression;

import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Bytes;
import io.arrowflux.work.Work;

/** Compresses one buffer at a time. Any thread may call it. */
public abstract class Codec {
  @SuppressWarnings("ClassInitializationDeadlock") // the subclasses are reached only from here
  public static final Codec LZ4 = new Lz4Codec();

  @SuppressWarnings("ClassInitializationDeadlock")
  public static final Codec ZSTD = new ZstdCodec();

  /** An event loop gets through this much in about a millisecond. */
  private static final long LIGHT_BYTES = 256 << 10;

  private static final int LARGEST_SCRATCH = 4 << 20;
  private static final Spares<byte[]> SCRATCH = new Spares<>(() -> new byte[0], unwanted -> {});

  Codec() {}

  /** Which threads may run this many jobs on this many uncompressed bytes. */
  public final Work.Weight weigh(int jobs, long bytes) {
    if (jobs > 0 && !isLoaded()) {
      return Work.Weight.BLOCKING;
    }
    return bytes > LIGHT_BYTES ? Work.Weight.HEAVY : Work.Weight.LIGHT;
  }

  /**
   * A buffer as a compressed body holds it: its length, then a frame. The format also allows raw
   * bytes in place of the frame. They are never written, because Polars uses raw bytes in place and
   * needs them aligned to 16 bytes.
   */
  public final Bytes compress(Bytes input) {
    // Both codecs store incompressible data as it is, plus a few bytes for each block.
    long bound = Long.BYTES + 128L + input.length() + input.length() / 128;
    byte[] scratch = SCRATCH.take();
    if (scratch.length < bound) {
      scratch = new byte[(int) Math.min(Bytes.MAX_LENGTH, bound)];
    }
    Bytes.putLong(scratch, 0, input.length());
    Bytes stored = Bytes.of(scratch, 0, compress(input, scratch, Long.BYTES));
    byte[] exact = stored.toArray();
    if (scratch.length <= LARGEST_SCRATCH) {
      SCRATCH.giveBack(scratch);
    }
    return Bytes.of(exact);
  }

  /** Writes a frame from an index on, and returns where it ends. */
  abstract int compress(Bytes input, byte[] output, int start);

  /** The most bytes that one compressed byte can stand for. */
  public abstract int greatestRatio();

  /**
   * Fills a range of {@code output} exactly, and touches nothing else.
   *
   * @throws ArrowException if the input is corrupt, or has another length
   */
  public abstract void decompress(Bytes input, byte[] output, int start, int end);

  /** False if its library was left out. */
  public boolean isAvailable() {
    return true;
  }

  /** False until a first use, which may block on loading a library, has finished. */
  abstract boolean isLoaded();

  static ArrowException wrongLength(String codec, int announced, String actual) {
    return ArrowException.Kind.MALFORMED.because(
        "a buffer announces an uncompressed length of %d bytes, but its %s frame holds %s",
        announced, codec, actual);
  }
}
