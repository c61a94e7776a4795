package io.arrowflux.compression;

import io.arrowflux.error.ArrowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import net.jpountz.xxhash.XXHash32;
import net.jpountz.xxhash.XXHashFactory;
import org.jspecify.annotations.Nullable;

/**
 * Reads LZ4 frames into one array. That makes linked blocks, which pyarrow writes and Java's
 * libraries refuse, no harder than independent ones: a match may just reach further back.
 */
@SuppressWarnings("ByteBufferBackingArray") // toArrayBacked wraps the whole array
final class Lz4FrameReader {
  private static final int MAGIC = 0x184d2204;
  private static final int SKIPPABLE_MAGIC = 0x184d2a50;
  private static final int VERSION_BITS = 0xc2; // with the reserved bit
  private static final int VERSION_1 = 0x40;
  private static final int INDEPENDENT_BLOCKS = 0x20;
  private static final int BLOCK_CHECKSUMS = 0x10;
  private static final int CONTENT_SIZE = 0x08;
  private static final int CONTENT_CHECKSUM = 0x04;
  private static final int DICTIONARY_ID = 0x01;
  private static final XXHash32 HASH = XXHashFactory.safeInstance().hash32();

  private final ByteBuffer input;
  private final Lz4Block.Output output;
  private final @Nullable Lz4NativeBlock nativeBlock;
  private int written;

  Lz4FrameReader(ByteBuffer input, Lz4Block.Output output, @Nullable Lz4NativeBlock nativeBlock) {
    this.input = input.order(ByteOrder.LITTLE_ENDIAN);
    this.output = output;
    this.nativeBlock = nativeBlock;
    written = output.start();
  }

  void readAll() {
    while (input.hasRemaining()) {
      int magic = nextInt();
      if (magic == MAGIC) {
        readFrame();
      } else if ((magic & ~0xf) == SKIPPABLE_MAGIC) {
        take(nextInt());
      } else if (magic == 0 && written == output.end()) {
        return; // a writer counted the buffer's padding into its length
      } else {
        throw corrupt("it does not start with the magic number");
      }
      if (written == output.end() && input.remaining() < Integer.BYTES) {
        return;
      }
    }
    if (written != output.end()) {
      throw output.wrongLength(Integer.toString(written - output.start()));
    }
  }

  static ArrowException corrupt(String why) {
    return ArrowException.Kind.MALFORMED.because("an LZ4 frame is corrupt: %s", why);
  }

  private void readFrame() {
    int descriptor = take(2);
    int flags = input.get(descriptor);
    if ((flags & VERSION_BITS) != VERSION_1 || (flags & DICTIONARY_ID) != 0) {
      throw ArrowException.Kind.UNSUPPORTED.because(
          "an LZ4 frame needs a later version of LZ4, or a preset dictionary");
    }
    boolean sized = (flags & CONTENT_SIZE) != 0;
    long contentSize = sized ? input.getLong(take(Long.BYTES)) : 0;
    int descriptorHash = HASH.hash(input.array(), descriptor, input.position() - descriptor, 0);
    if (input.get(take(1)) != (byte) (descriptorHash >> Byte.SIZE)) {
      throw corrupt("its header's checksum differs");
    }
    int frameStart = written;
    for (int block = nextInt(); block != 0; block = nextInt()) {
      readBlock(block, flags, frameStart);
    }
    if (sized && contentSize != written - frameStart) {
      throw corrupt("its content size is wrong");
    }
    if ((flags & CONTENT_CHECKSUM) != 0
        && nextInt() != HASH.hash(output.array(), frameStart, written - frameStart, 0)) {
      throw corrupt("its content's checksum differs");
    }
  }

  private void readBlock(int header, int flags, int frameStart) {
    int length = header & Integer.MAX_VALUE;
    int start = take(length);
    if ((flags & BLOCK_CHECKSUMS) != 0 && nextInt() != HASH.hash(input.array(), start, length, 0)) {
      throw corrupt("a block's checksum differs");
    }
    if (header < 0) { // stored as it is
      written = Lz4Block.copyLiterals(input.array(), start, length, output, written);
    } else {
      written =
          decodeBlock(
              start, start + length, (flags & INDEPENDENT_BLOCKS) != 0 ? written : frameStart);
    }
  }

  private int decodeBlock(int start, int end, int windowStart) {
    int quick =
        nativeBlock == null
            ? Lz4NativeBlock.DECLINED
            : nativeBlock.decode(input.array(), start, end, output, written, windowStart);
    return quick == Lz4NativeBlock.DECLINED
        ? Lz4Block.decode(input.array(), start, end, output, written, windowStart)
        : quick;
  }

  private int nextInt() {
    return input.getInt(take(Integer.BYTES));
  }

  /** Passes some bytes, and returns where they start. */
  private int take(int count) {
    if (count < 0 || count > input.remaining()) {
      throw corrupt("it ends early");
    }
    int start = input.position();
    input.position(start + count);
    return start;
  }
}
