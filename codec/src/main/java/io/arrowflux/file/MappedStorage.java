package io.arrowflux.file;

import io.arrowflux.ipc.framing.Storage;
import io.arrowflux.memory.Bytes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** A file mapped a window at a time. A window is unmapped when no batch refers to it any more. */
final class MappedStorage implements Storage {
  static final int WINDOW_BYTES = 1 << 30;

  private final FileChannel channel;
  private final long size;
  private ByteBuffer window = ByteBuffer.allocate(0);
  private long windowStart;

  MappedStorage(FileChannel channel, long size) {
    this.channel = channel;
    this.size = size;
  }

  @Override
  public Bytes read(long offset, int length) {
    return Bytes.viewOf(view(offset, length));
  }

  ByteBuffer view(long offset, int length) {
    if (offset < windowStart || offset + length > windowStart + window.capacity()) {
      long mapped = Math.max(length, Math.min(WINDOW_BYTES, size - offset));
      try {
        window = channel.map(FileChannel.MapMode.READ_ONLY, offset, mapped);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      windowStart = offset;
    }
    return window.slice((int) (offset - windowStart), length);
  }
}
