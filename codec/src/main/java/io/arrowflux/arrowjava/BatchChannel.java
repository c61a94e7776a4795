package io.arrowflux.arrowjava;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.compression.Work;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.encode.StreamWriter;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import org.jspecify.annotations.Nullable;

/** One batch as a stream, read straight from the batch's own buffers. */
final class BatchChannel implements ReadableByteChannel {
  private final StreamWriter writer;
  private @Nullable ByteBuffer chunk;

  BatchChannel(RecordBatch batch) {
    writer = new StreamWriter(batch.schema(), EncodeOptions.defaults());
    Work.runHere(writer.write(batch));
  }

  @Override
  public int read(ByteBuffer target) {
    if (chunk == null || !chunk.hasRemaining()) {
      chunk = writer.poll();
    }
    if (chunk == null) {
      return -1;
    }
    int count = Math.min(chunk.remaining(), target.remaining());
    target.put(chunk.slice(chunk.position(), count));
    chunk.position(chunk.position() + count);
    return count;
  }

  @Override
  public boolean isOpen() {
    return true;
  }

  @Override
  public void close() {}
}
