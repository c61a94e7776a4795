package io.arrowflux.transport.spring;

import io.arrowflux.flux.Pace;
import io.arrowflux.transport.budget.Claim;
import io.arrowflux.transport.channel.Backlog;
import io.arrowflux.transport.channel.BufferShare;
import io.netty.channel.Channel;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * Hands a response to Spring one piece at a time, each when the one before is written. Given a
 * plain Flux, Reactor Netty would take 128 chunks ahead for every client, whether or not it reads.
 */
record Pieces(Claim claim, DataBufferFactory buffers, @Nullable Channel channel) {
  /**
   * The argument for {@code writeAndFlushWith}. A servlet container subscribes to each publisher
   * when it has written the one before. Reactor Netty does so at once, so its channel is watched.
   */
  Flux<Mono<DataBuffer>> of(Flux<ByteBuffer> chunks) {
    return channel == null
        ? of(chunks, Mono.empty())
        : Backlog.watching(channel, sent -> of(chunks, sent));
  }

  private Flux<Mono<DataBuffer>> of(Flux<ByteBuffer> chunks, Mono<Void> sent) {
    return Pace.ofContext(chunks).concatMapDelayError(chunk -> write(chunk, sent), false, 0);
  }

  private Flux<Mono<DataBuffer>> write(ByteBuffer rest, Mono<Void> sent) {
    int size = Math.min(rest.remaining(), BufferShare.bytes(claim));
    ByteBuffer piece = rest.slice(rest.position(), size);
    ByteBuffer after = rest.slice(rest.position() + size, rest.remaining() - size);
    Sinks.Empty<Void> written = Sinks.unsafe().empty();
    claim.adjust(size);
    claim.setWriting(true);
    Runnable onWritten =
        () -> {
          claim.moved(size);
          claim.setWriting(false);
          claim.adjust(-size);
          var unused = written.tryEmitEmpty();
        };
    Mono<DataBuffer> mark = sent.then(Mono.fromRunnable(onWritten));
    Flux<Mono<DataBuffer>> more =
        Flux.defer(() -> after.hasRemaining() ? write(after, sent) : Flux.empty());
    return Flux.just(Mono.fromSupplier(() -> buffers.wrap(piece)), mark)
        .concatWith(written.asMono().thenMany(more));
  }
}
