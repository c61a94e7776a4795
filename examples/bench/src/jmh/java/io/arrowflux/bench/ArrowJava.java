package io.arrowflux.bench;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.function.ToLongFunction;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The peer at its best: one allocator throughout, and a channel rather than an InputStream. */
@State(Scope.Benchmark)
public class ArrowJava {
  final BufferAllocator allocator = new RootAllocator();

  @TearDown
  public void close() {
    allocator.close();
  }

  ArrowStreamReader reader(ByteBuffer bytes) {
    return new ArrowStreamReader(new BufferChannel(bytes.duplicate()), allocator);
  }

  /** Closes the reader. */
  static long sum(ArrowReader reader, ToLongFunction<VectorSchemaRoot> read) throws IOException {
    long sum = 0;
    try (reader) {
      VectorSchemaRoot root = reader.getVectorSchemaRoot();
      while (reader.loadNextBatch()) {
        sum += read.applyAsLong(root);
      }
    }
    return sum;
  }

  private record BufferChannel(ByteBuffer source) implements ReadableByteChannel {
    @Override
    public int read(ByteBuffer target) {
      if (!source.hasRemaining()) {
        return -1;
      }
      int count = Math.min(source.remaining(), target.remaining());
      target.put(target.position(), source, source.position(), count);
      target.position(target.position() + count);
      source.position(source.position() + count);
      return count;
    }

    @Override
    public boolean isOpen() {
      return true;
    }

    @Override
    public void close() {}
  }
}
