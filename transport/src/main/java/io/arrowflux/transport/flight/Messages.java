package io.arrowflux.transport.flight;

import io.arrowflux.error.ArrowException;
import io.arrowflux.transport.flight.grpc.GrpcFramer;
import io.arrowflux.transport.guard.Input;
import io.arrowflux.transport.guard.Streams;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What both ends do alike with the messages of a call that hold no Arrow, and with its time. */
final class Messages {
  private Messages() {}

  static Flux<ByteBuffer> read(Flux<ByteBuffer> chunks, Streams streams) {
    return streams.asides(new Input(chunks, GrpcFramer::ofWholeMessages)).cast(ByteBuffer.class);
  }

  static <T> Mono<T> one(Flux<T> messages) {
    return messages
        .reduce(
            (first, second) -> {
              throw ArrowException.Kind.MALFORMED.because(
                  "the call has several messages, where one is due");
            })
        .switchIfEmpty(
            Mono.error(
                () ->
                    ArrowException.Kind.MALFORMED.because(
                        "the call has no message, where one is due")));
  }

  /** Fails when the time is up. */
  static Mono<Void> after(Duration timeout, Supplier<Throwable> error) {
    return Mono.delay(Duration.ofNanos(TimeUnit.NANOSECONDS.convert(timeout)))
        .then(Mono.error(error));
  }
}
