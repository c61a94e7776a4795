package io.arrowflux.transport.channel;

import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;

/**
 * Sizes reads by what the last one brought, up to the {@link BufferShare}. Netty stops at 64 KiB.
 */
final class ReadSizes extends DefaultMaxMessagesRecvByteBufAllocator {
  private static final int SMALLEST = 2 << 10;
  private static final int READS_PER_TURN = 4;

  ReadSizes() {
    maxMessagesPerRead(READS_PER_TURN);
  }

  @Override
  @SuppressWarnings("deprecation") // the type that Netty's own signature returns
  public Handle newHandle() {
    return new MaxMessageHandle() {
      private int next = SMALLEST;

      @Override
      public int guess() {
        return Math.min(next, BufferShare.bytes());
      }

      @Override
      public void lastBytesRead(int bytes) {
        super.lastBytesRead(bytes);
        if (bytes == attemptedBytesRead()) {
          next = 4 * guess();
        } else if (bytes > 0 && bytes < next / 8) {
          next = Math.max(SMALLEST, next / 2);
        }
      }
    };
  }
}
