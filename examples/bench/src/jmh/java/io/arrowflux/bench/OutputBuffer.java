package io.arrowflux.bench;

import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** The one reused buffer into which either encoder's output is copied, as if for a socket. */
@State(Scope.Benchmark)
public class OutputBuffer implements WritableByteChannel {
  private final ByteBuffer buffer = ByteBuffer.allocateDirect(4 << 20);

  @Override
  public int write(ByteBuffer source) {
    int count = source.remaining();
    if (count > buffer.remaining()) {
      buffer.clear();
    }
    buffer.put(source);
    return count;
  }

  @Override
  public boolean isOpen() {
    return true;
  }

  @Override
  public void close() {}
}
