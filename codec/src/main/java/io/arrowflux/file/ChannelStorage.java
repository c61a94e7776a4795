package io.arrowflux.file;

import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.framing.Storage;
import io.arrowflux.memory.Bytes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** A file whose bytes are copied out as they are wanted. */
record ChannelStorage(FileChannel channel) implements Storage {
  /** The JDK stages each read in a direct buffer of the same size, which the thread then keeps. */
  static final int READ_BYTES = 256 << 10;

  @Override
  public Bytes read(long offset, int length) {
    byte[] bytes = new byte[length];
    copy(offset, bytes, 0, length);
    return Bytes.of(bytes);
  }

  @Override
  public boolean isInMemory() {
    return false;
  }

  @Override
  public void copy(long offset, byte[] target, int at, int length) {
    try {
      for (int filled = 0; filled < length; ) {
        int wanted = Math.min(READ_BYTES, length - filled);
        int count = channel.read(ByteBuffer.wrap(target, at + filled, wanted), offset + filled);
        if (count < 0) {
          throw ArrowException.Kind.TRUNCATED.because(
              "the file shrank while it was read, and lacks %d bytes", length - filled);
        }
        filled += count;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
