package io.arrowflux.arrowjava;

import io.arrowflux.ArrowEncoder;
import io.arrowflux.column.RecordBatch;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.Iterator;

/** One batch as a stream, read straight from the batch's own buffers. */
final class BatchChannel implements ReadableByteChannel {
  private final Iterator<ByteBuffer> chunks;
  private ByteBuffer chunk = ByteBuffer.allocate(0);

  BatchChannel(RecordBatch batch) {
    chunks = ArrowEncoder.create(batch.schema()).encode(batch).iterator();
  }

  @Override
  public int read(ByteBuffer target) {
    if (!chunk.hasRemaining()) {
      if (!chunks.hasNext()) {
        return -1;
      }
      chunk = chunks.next();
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
