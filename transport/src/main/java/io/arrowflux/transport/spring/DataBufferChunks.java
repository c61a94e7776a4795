package io.arrowflux.transport.spring;

import java.nio.ByteBuffer;
import org.reactivestreams.Publisher;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import reactor.core.publisher.Flux;

/**
 * Turns Spring's buffers into chunks that are safe to decode, whatever operators come in between.
 *
 * <pre>{@code
 * ArrowFlux.decode(DataBufferChunks.copyOf(response.bodyToFlux(DataBuffer.class)));
 * }</pre>
 */
@SuppressWarnings("exports") // only a module that reads Spring can call this
public final class DataBufferChunks {
  private DataBufferChunks() {}

  /** Copies each buffer to the heap, and releases it. */
  public static Flux<ByteBuffer> copyOf(Publisher<? extends DataBuffer> buffers) {
    return Flux.from(buffers)
        .map(DataBufferChunks::copyAndRelease)
        .doOnDiscard(DataBuffer.class, buffer -> DataBufferUtils.release(buffer));
  }

  private static ByteBuffer copyAndRelease(DataBuffer buffer) {
    try {
      byte[] bytes = new byte[buffer.readableByteCount()];
      buffer.read(bytes);
      return ByteBuffer.wrap(bytes);
    } finally {
      DataBufferUtils.release(buffer);
    }
  }
}
