package io.arrowflux.ipc.decode;

import io.arrowflux.compression.Codec;
import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.format.BatchTable;
import io.arrowflux.ipc.format.Limits;
import io.arrowflux.ipc.framing.Body;
import io.arrowflux.ipc.framing.Message;
import io.arrowflux.memory.Bytes;
import io.arrowflux.work.Work;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The buffers of one batch message, as they were sent or decompressed. */
final class BatchBody extends BufferIndex {
  /**
   * Buffers may overlap, but only up to this factor. Otherwise a small message could cause a lot of
   * work.
   */
  private static final int MOST_OVERLAP = 4;

  final int rows;
  private final Body body;
  private final long messageBytes;
  private final long mostBufferBytes;
  private final @Nullable Decompression decompression;

  BatchBody(BatchPlan plan, BatchTable table, Message message) {
    super(plan, table, message.bodyLength());
    rows = Limits.rowCount(table.rowCount());
    body = message.storedBody();
    messageBytes = message.size();
    mostBufferBytes =
        plan.mostRepeats * Math.min(MOST_OVERLAP * messageBytes, plan.options.maxBodyBytes());
    Codec codec = table.codec(plan.options);
    decompression = codec == null ? null : new Decompression(codec, this, message);
  }

  /** What must be done before any buffer is read. */
  List<Runnable> jobs() {
    return decompression == null ? List.of() : decompression.jobs();
  }

  Work.@Nullable Weight decompressionWeight() {
    return decompression == null ? null : decompression.weight();
  }

  /** What reading allocates: decompressed buffers, and swapped copies of big-endian ones. */
  long furtherBytes() {
    return decompressedBytes() + (plan.bigEndian ? copiedBytes() : 0);
  }

  boolean isCompressed() {
    return decompression != null;
  }

  /** The bytes that the columns keep alive. */
  long retainedBytes() {
    return body.stored().length() + decompressedBytes();
  }

  /** The bytes that a copy of the columns takes, where buffers that overlap no longer do. */
  long copiedBytes() {
    long bytes = decompressedBytes();
    for (int index = 0; index < table.bufferCount(); index++) {
      long length = table.bufferLength(index);
      bytes += isInBody(index, length) ? length : 0;
    }
    return bytes;
  }

  private long decompressedBytes() {
    return decompression == null ? 0 : decompression.totalBytes();
  }

  Bytes buffer(int index) {
    return decompression == null ? storedBuffer(index) : decompression.buffer(index);
  }

  Bytes storedBuffer(int index) {
    long length = table.bufferLength(index);
    if (length == 0) {
      return Bytes.EMPTY;
    }
    if (!isInBody(index, length)) {
      throw ArrowException.Kind.MALFORMED.because(
          "buffer %d has %d bytes at %d, outside the body of %d bytes",
          index, length, table.bufferOffset(index), bodyLength);
    }
    return body.slice((int) table.bufferOffset(index), (int) length);
  }

  void checkOverlap(long storedBufferBytes) {
    if (storedBufferBytes <= mostBufferBytes) {
      return;
    }
    if (storedBufferBytes <= MOST_OVERLAP * messageBytes * plan.mostRepeats) {
      Limits.checkBuffers(storedBufferBytes, plan.options);
    }
    throw ArrowException.Kind.MALFORMED.because(
        "the buffers overlap: they add up to at least %d bytes in a body of %d",
        storedBufferBytes, bodyLength);
  }
}
