package io.arrowflux.transport.spring;

import io.arrowflux.flux.Pace;
import io.arrowflux.transport.budget.CallAccount;
import io.arrowflux.transport.channel.BufferShare;
import java.nio.ByteBuffer;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * Hands a response to Spring one piece at a time, each when the one before is written. Given a
 * plain Flux, Reactor Netty would take 128 chunks ahead for every client, whether or not it reads.
 */
record Pieces(CallAccount account, DataBufferFactory buffers) {
  /** The argument for {@code writeAndFlushWith}. */
  Flux<Mono<DataBuffer>> of(Flux<ByteBuffer> chunks) {
    return Pace.ofContext(chunks).concatMapDelayError(this::write, false, 0);
  }

  /** Spring subscribes to the second publisher when it has written the first. */
  private Flux<Mono<DataBuffer>> write(ByteBuffer rest) {
    int size = Math.min(rest.remaining(), BufferShare.bytes(account));
    ByteBuffer piece = rest.slice(rest.position(), size);
    ByteBuffer after = rest.slice(rest.position() + size, rest.remaining() - size);
    Sinks.Empty<Void> written = Sinks.unsafe().empty();
    account.adjust(size);
    account.writing().start();
    Mono<DataBuffer> mark =
        Mono.fromRunnable(
            () -> {
              account.writing().stop(size);
              account.adjust(-size);
              var unused = written.tryEmitEmpty();
            });
    return Flux.just(Mono.fromSupplier(() -> buffers.wrap(piece)), mark)
        .concatWith(
            written
                .asMono()
                .thenMany(Flux.defer(() -> after.hasRemaining() ? write(after) : Flux.empty())));
  }
}
