package io.arrowflux.transport.session;

import io.arrowflux.ArrowStream;
import io.arrowflux.flux.CallersTransaction;
import io.arrowflux.ipc.Frame;
import io.arrowflux.transport.ArrowClient;
import io.arrowflux.transport.ArrowSource;
import io.arrowflux.transport.Peer;
import io.arrowflux.transport.ResumeOptions;
import io.arrowflux.transport.ResumingClient;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.guard.GuardedCall;
import io.arrowflux.transport.guard.SharedLimits;
import io.arrowflux.transport.guard.Verdict;
import io.arrowflux.transport.resume.Resuming;
import io.arrowflux.transport.signal.Interruption;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** The client of every protocol. */
public final class Client implements ArrowClient {
  /** Opens a call's link, with these headers. */
  public interface Dial {
    Mono<? extends ClientLink> open(Verb verb, Map<String, String> headers);
  }

  private final Dial dial;
  private final Map<String, String> headers;
  private final Peer unreached;
  private final SharedLimits limits;

  public Client(String protocol, TransportOptions options, Dial dial) {
    this(dial, Map.of(), new Peer(protocol, null), SharedLimits.ofClient(options));
  }

  private Client(Dial dial, Map<String, String> headers, Peer unreached, SharedLimits limits) {
    this.dial = dial;
    this.headers = headers;
    this.unreached = unreached;
    this.limits = limits;
  }

  @Override
  public ArrowClient withHeader(String name, String value) {
    return new Client(dial, Headers.with(headers, name, value), unreached, limits);
  }

  @Override
  public ResumingClient resuming(ResumeOptions options) {
    return new Resuming(
        this, options, limits.options().peerTimeout(), failure -> failure.status().orElse(0));
  }

  @Override
  public Mono<Void> send(ArrowSource source) {
    Objects.requireNonNull(source, "source");
    return this.<Void>call(
            Verb.SEND, call -> call.whileSending(source, call.link.acceptance().flux()))
        .then();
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

  private <T> Flux<T> call(Verb verb, Function<Outgoing<T>, Flux<T>> course) {
    return limits
        .options()
        .observer()
        .onClient(unreached.protocol(), traced -> call(verb, with(traced), course));
  }

  /**
   * Adds the tracing headers, except on TCP when the call has no other headers. TCP sends headers
   * in a greeting, which a plain TCP server would take for data.
   */
  private Map<String, String> with(Map<String, String> traced) {
    Map<String, String> all = headers;
    if (!headers.isEmpty() || !unreached.protocol().equals("tcp")) {
      for (Map.Entry<String, String> each : traced.entrySet()) {
        all = Headers.with(all, each.getKey(), each.getValue());
      }
    }
    return all;
  }

  private <T> Flux<T> call(
      Verb verb, Map<String, String> sent, Function<Outgoing<T>, Flux<T>> course) {
    return CallLife.of(
            Mono.defer(() -> dial.open(verb, sent))
                .doOnError(error -> limits.report(unreached, error))
                .map(
                    link -> {
                      GuardedCall streams = limits.open(link.peer(), link.channel());
                      return new CallLife<>(new Outgoing<>(link, verb, streams, course), streams);
                    }))
        .contextWrite(CallersTransaction::note);
  }

  private static final class Outgoing<T> implements Call<T> {
    final ClientLink link;
    final Session session;
    private final Verb verb;
    private final Function<Outgoing<T>, Flux<T>> course;

    Outgoing(
        ClientLink link, Verb verb, GuardedCall streams, Function<Outgoing<T>, Flux<T>> course) {
      this.link = link;
      this.verb = verb;
      this.course = course;
      session = new Session(link, verb, streams);
    }

    @Override
    public Flux<T> run() {
      return course.apply(this).onErrorMap(Verdict::asHeard);
    }

    /**
     * Sends the source while emitting the answer. An error of the source fails the result at once.
     * A write error is held back until the answer ends, since the answer may still bring valid
     * batches and a better reason for the failure.
     */
    Flux<T> whileSending(ArrowSource source, Flux<T> answer) {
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

    @Override
    public Mono<Void> finish() {
      return leftEarly() ? Mono.fromRunnable(this::abort) : session.finish();
    }

    @Override
    public Mono<Void> fail(Throwable error) {
      return session.fail(error);
    }

    @Override
    public void abort() {
      session.abort();
    }

    private boolean leftEarly() {
      return verb != Verb.SEND && !session.gotAll();
    }
  }
}
