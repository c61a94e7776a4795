package io.arrowflux.transport.session;

import io.arrowflux.ArrowStream;
import io.arrowflux.transport.ArrowSource;
import io.arrowflux.transport.Endpoint;
import io.arrowflux.transport.guard.GuardedCall;
import java.util.Objects;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What a server does with each peer. */
public final class Handler {
  private final Verb verb;
  private final Function<Session, Publisher<?>> course;

  private Handler(Verb verb, Function<Session, Publisher<?>> course) {
    this.verb = verb;
    this.course = course;
  }

  /** An endpoint whose verbs make a handler, and give it to the function. */
  public static <R> Endpoint<R> endpoint(Function<Handler, R> serve) {
    return new Endpoint<>() {
      @Override
      public R send(ArrowSource source) {
        Objects.requireNonNull(source, "source");
        return serve.apply(new Handler(Verb.SEND, session -> session.send(source)));
      }

      @Override
      public R receive(Function<ArrowStream, ? extends Publisher<?>> sink) {
        Objects.requireNonNull(sink, "sink");
        return serve.apply(
            new Handler(
                Verb.RECEIVE, session -> session.receive(in -> Flux.from(sink.apply(in)).then())));
      }

      @Override
      public R exchangeWith(Function<ArrowStream, ArrowSource> reply) {
        Objects.requireNonNull(reply, "reply");
        return serve.apply(
            new Handler(
                Verb.EXCHANGE, session -> session.receive(in -> session.send(reply.apply(in)))));
      }
    };
  }

  public Verb verb() {
    return verb;
  }

  Call<Void> callOn(Link link, GuardedCall streams) {
    var session = new Session(link, verb, streams);
    return new Call<>() {
      @Override
      public Publisher<Void> run() {
        return Flux.from(course.apply(session)).then();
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
}
