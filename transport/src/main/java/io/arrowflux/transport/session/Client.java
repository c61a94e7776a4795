package io.arrowflux.transport.session;

import io.arrowflux.ArrowStream;
import io.arrowflux.ipc.Frame;
import io.arrowflux.transport.ArrowClient;
import io.arrowflux.transport.ArrowSource;
import io.arrowflux.transport.Peer;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.guard.Guards;
import io.arrowflux.transport.guard.Streams;
import io.arrowflux.transport.signal.Interruption;
import java.util.Objects;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** The client of every protocol. */
public final class Client implements ArrowClient {
  private final Function<Verb, Mono<? extends ClientLink>> dial;
  private final Peer unreached;
  private final Guards guards;

  public Client(
      String protocol, TransportOptions options, Function<Verb, Mono<? extends ClientLink>> dial) {
    this.dial = dial;
    unreached = new Peer(protocol, null);
    guards = Guards.ofClient(options);
  }

  @Override
  public Mono<Void> send(ArrowSource source) {
    Objects.requireNonNull(source, "source");
    return call(Verb.SEND, call -> call.whileSending(source, call.link.acceptance().flux())).then();
  }

  @Override
  public <T> Flux<T> receive(Function<ArrowStream, ? extends Publisher<T>> scope) {
    Objects.requireNonNull(scope, "scope");
    return call(Verb.RECEIVE, call -> call.session.receive(scope));
  }

  @Override
  public Flux<Frame> receiveFrames() {
    return call(Verb.RECEIVE, call -> call.session.receiveFrames());
  }

  @Override
  public <T> Flux<T> exchange(
      ArrowSource request, Function<ArrowStream, ? extends Publisher<T>> scope) {
    Objects.requireNonNull(request, "request");
    Objects.requireNonNull(scope, "scope");
    return call(Verb.EXCHANGE, call -> call.whileSending(request, call.session.<T>receive(scope)));
  }

  private <T> Flux<T> call(Verb verb, Function<Outgoing, Flux<T>> course) {
    return Flux.usingWhen(
        Mono.defer(() -> dial.apply(verb))
            .doOnError(error -> guards.report(unreached, error))
            .map(link -> new Outgoing(link, verb)),
        call -> course.apply(call).contextWrite(call.streams::addTo),
        call -> call.closeAfter(call.complete()),
        (call, error) -> call.closeAfter(call.fail(error)),
        call -> call.closeAfter(call.abort()));
  }

  private final class Outgoing {
    final ClientLink link;
    final Streams streams;
    final Session session;
    private final Verb verb;

    Outgoing(ClientLink link, Verb verb) {
      this.link = link;
      this.verb = verb;
      streams = guards.open(link.peer(), link.channel());
      session = new Session(link, verb, streams);
    }

    Mono<Void> closeAfter(Mono<Void> ending) {
      return ending.doFinally(signal -> streams.close());
    }

    /**
     * A failure of the source ends the answer at once. A failure to write waits for the answer,
     * which may hold sound batches yet, and a better reason.
     */
    <T> Flux<T> whileSending(ArrowSource source, Flux<T> answer) {
      Sinks.Empty<Void> sent = Sinks.unsafe().empty();
      Mono<Void> sourceFailure =
          session
              .send(source)
              .doOnSuccess(
                  done ->
                      Channels.onLoop(
                          link.channel(),
                          () -> {
                            link.endRequest();
                            var unused = sent.tryEmitEmpty();
                          }))
              .doOnError(session::isLinkError, sent::tryEmitError)
              .onErrorComplete(session::isLinkError)
              .then(Mono.never());
      Mono<T> allSent =
          Mono.defer(() -> leftEarly() ? Mono.empty() : sent.asMono().then(Mono.empty()));
      return Interruption.of(answer.concatWith(allSent), sourceFailure);
    }

    Mono<Void> complete() {
      return leftEarly() ? abort() : session.finish();
    }

    Mono<Void> fail(Throwable error) {
      guards.report(link.peer(), error);
      return session.fail(error);
    }

    Mono<Void> abort() {
      return Mono.fromRunnable(session::abort);
    }

    private boolean leftEarly() {
      return verb != Verb.SEND && !session.gotAll();
    }
  }
}
