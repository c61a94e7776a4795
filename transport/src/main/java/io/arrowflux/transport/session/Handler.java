package io.arrowflux.transport.session;

import io.arrowflux.ArrowStream;
import io.arrowflux.Resumable;
import io.arrowflux.transport.ArrowSource;
import io.arrowflux.transport.Authenticator;
import io.arrowflux.transport.Endpoint;
import io.arrowflux.transport.IncomingCall;
import io.arrowflux.transport.Peer;
import io.arrowflux.transport.Refusal;
import io.arrowflux.transport.ResumableSink;
import io.arrowflux.transport.guard.GuardedCall;
import io.arrowflux.transport.resume.ServedDownload;
import io.arrowflux.transport.resume.ServedUpload;
import io.arrowflux.transport.signal.Fatal;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What a server does with each peer. */
public final class Handler {
  private final Verb verb;
  private final boolean resumes;
  private final @Nullable Authenticator authenticator;
  private final Function<Session, Publisher<?>> course;

  private Handler(
      Verb verb,
      boolean resumes,
      @Nullable Authenticator authenticator,
      Function<Session, Publisher<?>> course) {
    this.verb = verb;
    this.resumes = resumes;
    this.authenticator = authenticator;
    this.course = course;
  }

  /** An endpoint whose verbs make a handler, and give it to the function. */
  public static <R> Endpoint<R> endpoint(Function<Handler, R> serve) {
    return new Verbs<>(serve, null);
  }

  public Verb verb() {
    return verb;
  }

  /** Whether it sends from a position that the request names. */
  public boolean resumes() {
    return resumes;
  }

  public boolean authenticates() {
    return authenticator != null;
  }

  /** Finds out who calls, or fails with a refusal. */
  public Mono<IncomingCall> admit(Peer peer, Map<String, String> headers) {
    Authenticator checking = authenticator;
    Map<String, String> fixed = Map.copyOf(headers);
    return checking == null
        ? Mono.just(new IncomingCall(peer, Optional.empty(), fixed))
        : Mono.justOrEmpty(Headers.token(headers))
            .flatMap(checking::identify)
            .switchIfEmpty(
                Mono.error(() -> Refusal.UNAUTHENTICATED.because("the token is missing or wrong")))
            .map(user -> new IncomingCall(peer, Optional.of(user), fixed));
  }

  Call<Void> callOn(Link link, Mono<IncomingCall> admitted, GuardedCall streams) {
    var session = new Session(link, verb, streams);
    return new Call<>() {
      @Override
      public Publisher<Void> run() {
        return admitted.flatMapMany(
            call ->
                streams
                    .options()
                    .observer()
                    .onServer(
                        call.peer(),
                        call.headers(),
                        Fatal.defer(() -> Flux.from(course.apply(session)).then()))
                    .contextWrite(context -> context.put(IncomingCall.class, call)));
      }

      @Override
      public Mono<Void> finish() {
        return session.finish();
      }

      @Override
      public Mono<Void> fail(Throwable error) {
        return session.fail(error);
      }

      @Override
      public void abort() {
        session.abort();
      }
    };
  }

  private record Verbs<R>(Function<Handler, R> serve, @Nullable Authenticator authenticator)
      implements Endpoint<R> {
    @Override
    public Endpoint<R> withAuthenticator(Authenticator other) {
      return new Verbs<>(serve, Objects.requireNonNull(other, "authenticator"));
    }

    @Override
    public R send(ArrowSource source) {
      Objects.requireNonNull(source, "source");
      return serving(Verb.SEND, session -> session.send(source));
    }

    @Override
    public R sendResumable(Resumable source) {
      ArrowSource resumed = ServedDownload.of(source);
      return serve.apply(
          new Handler(Verb.SEND, true, authenticator, session -> session.send(resumed)));
    }

    @Override
    public R receive(Function<ArrowStream, ? extends Publisher<?>> sink) {
      Objects.requireNonNull(sink, "sink");
      return serving(
          Verb.RECEIVE, session -> session.receive(in -> Flux.from(sink.apply(in)).then()));
    }

    @Override
    public R receiveResumable(ResumableSink sink) {
      return exchangeWith(ServedUpload.into(sink));
    }

    @Override
    public R exchangeWith(Function<ArrowStream, ArrowSource> reply) {
      Objects.requireNonNull(reply, "reply");
      return serving(
          Verb.EXCHANGE, session -> session.receive(in -> session.send(reply.apply(in))));
    }

    private R serving(Verb verb, Function<Session, Publisher<?>> course) {
      return serve.apply(new Handler(verb, false, authenticator, course));
    }
  }
}
