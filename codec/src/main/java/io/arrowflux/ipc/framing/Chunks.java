package io.arrowflux.ipc.framing;

import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.Packing;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Turns buffers into output chunks of at most 64 KiB, since transports prefetch by the element.
 * Large buffers go out as slices, without a copy. Small ones are joined, with their padding.
 */
final class Chunks {
  private static final int LARGEST_CHUNK = 64 << 10;

  private final Queue<ByteBuffer> ready = new ArrayDeque<>();

  // The small pieces that the next chunk joins, and where each goes in it.
  private Bytes[] pieces = new Bytes[16];
  private int[] starts = new int[16];
  private int pieceCount;
  private int joinedLength;

  void add(Bytes bytes) {
    add(bytes, 0);
  }

  /** Adds bytes that never change, and then zeros. */
  void add(Bytes bytes, int zeros) {
    int length = bytes.length();
    if (length >= Packing.SMALL_BYTES) {
      flush();
      for (long at = 0; at < length; at += LARGEST_CHUNK) {
        ready.add(bytes.slice((int) at, (int) Math.min(LARGEST_CHUNK, length - at)).toByteBuffer());
      }
      joinedLength = zeros;
      return;
    }
    if (joinedLength + length + zeros > LARGEST_CHUNK) {
      flush();
    }
    if (pieceCount == pieces.length) {
      pieces = Arrays.copyOf(pieces, 2 * pieceCount);
      starts = Arrays.copyOf(starts, 2 * pieceCount);
    }
    pieces[pieceCount] = bytes;
    starts[pieceCount++] = joinedLength;
    joinedLength += length + zeros;
  }

  /** The next chunk. Nothing is held back for what may be added later. */
  @Nullable ByteBuffer poll() {
    return ready.isEmpty() ? takeJoined() : ready.remove();
  }

  private void flush() {
    ByteBuffer joined = takeJoined();
    if (joined != null) {
      ready.add(joined);
    }
  }

  private @Nullable ByteBuffer takeJoined() {
    if (joinedLength == 0) {
      return null;
    }
    ByteBuffer chunk = joined().toByteBuffer();
    Arrays.fill(pieces, 0, pieceCount, Bytes.EMPTY);
    pieceCount = 0;
    joinedLength = 0;
    return chunk;
  }

  private Bytes joined() {
    if (pieceCount == 1 && pieces[0].length() == joinedLength) {
      return pieces[0];
    }
    byte[] joined = new byte[joinedLength];
    for (int i = 0; i < pieceCount; i++) {
      pieces[i].copyTo(0, joined, starts[i], pieces[i].length());
    }
    return Bytes.of(joined);
  }
}
