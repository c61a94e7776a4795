package io.arrowflux.transport;

import java.nio.ByteBuffer;
import reactor.core.publisher.Flux;
import reactor.netty.ByteBufFlux;

/**
 * Turns Reactor Netty's buffers into chunks that are safe to decode, whatever operators come in
 * between.
 *
 * <pre>{@code
 * ArrowFlux.decode(NettyChunks.copyOf(client.get().uri(url).responseContent()));
 * }</pre>
 */
public final class NettyChunks {
  private NettyChunks() {}

  /** Copies each buffer to the heap before Reactor Netty recycles it. */
  public static Flux<ByteBuffer> copyOf(ByteBufFlux buffers) {
    return buffers.asByteArray().map(ByteBuffer::wrap);
  }
}
