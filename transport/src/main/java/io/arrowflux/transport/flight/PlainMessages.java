package io.arrowflux.transport.flight;

import io.arrowflux.error.ArrowException;
import io.arrowflux.transport.flight.grpc.GrpcFramer;
import io.arrowflux.transport.guard.GuardedCall;
import io.arrowflux.transport.guard.Input;
import java.nio.ByteBuffer;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What both ends do alike with the messages of a call that hold no Arrow. */
final class PlainMessages {
  private PlainMessages() {}

  static Flux<ByteBuffer> read(Flux<ByteBuffer> chunks, GuardedCall streams) {
    return streams
        .plainMessages(new Input(chunks, GrpcFramer::ofWholeMessages))
        .cast(ByteBuffer.class);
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
}
