package io.arrowflux.ipc.decode;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Collects a known number of bytes from several chunks. A large number is only a claim, so the
 * array then grows as the bytes really arrive.
 */
final class Gather {
  private static final int ALLOCATED_AT_ONCE = 4 << 20;
  private static final int GROWTH = 4;

  private final int total;
  private byte[] bytes;
  private int filled;

  Gather(int total) {
    this.total = total;
    bytes = new byte[Math.min(total, ALLOCATED_AT_ONCE)];
  }

  /** Takes what it still lacks. Returns whether it is complete. */
  boolean fill(ByteBuffer input) {
    int count = Math.min(missing(), input.remaining());
    if (count > bytes.length - filled) {
      bytes =
          Arrays.copyOf(
              bytes, (int) Math.min(total, Math.max(filled + count, (long) GROWTH * bytes.length)));
    }
    input.get(bytes, filled, count);
    filled += count;
    return filled == total;
  }

  int missing() {
    return total - filled;
  }

  int reserved() {
    return bytes.length;
  }

  byte[] array() {
    return bytes;
  }
}
