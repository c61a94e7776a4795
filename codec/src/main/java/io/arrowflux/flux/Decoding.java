package io.arrowflux.flux;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.decode.Decoder.Mode;
import io.arrowflux.ipc.framing.Framer;
import io.arrowflux.ipc.framing.MemoryGate;
import io.arrowflux.ipc.framing.Message;
import io.arrowflux.schema.Schema;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;

/** The operators that start from bytes, frames or a file's messages, in plain and scoped forms. */
public final class Decoding {
  /** What is done with one stream. */
  public interface Scope<T> extends BiFunction<Schema, Flux<RecordBatch>, Publisher<T>> {}

  private final DecodeSession.Source<?> source;

  private Decoding(DecodeSession.Source<?> source) {
    Objects.requireNonNull(source.items(), "input");
    Objects.requireNonNull(source.options(), "options");
    this.source = source;
  }

  public static Decoding ofChunks(Publisher<? extends ByteBuffer> chunks, DecodeOptions options) {
    return new Decoding(
        new DecodeSession.Source<ByteBuffer>(
            chunks,
            account ->
                new UsersChunks(
                    new ChunkInput(Framer::create, options, account), options.zeroCopy()),
            options,
            MemoryGate.NONE));
  }

  /** For transports, which never queue a borrowed chunk. A guard serves one subscription. */
  public static Decoding ofChunks(
      Publisher<? extends ByteBuffer> chunks,
      Framer.Factory framers,
      DecodeOptions options,
      MemoryGate gate) {
    return new Decoding(
        new DecodeSession.Source<ByteBuffer>(
            chunks, account -> new ChunkInput(framers, options, account), options, gate));
  }

  public static Decoding ofFrames(Publisher<? extends Frame> frames, DecodeOptions options) {
    return new Decoding(
        new DecodeSession.Source<Frame>(
            frames, account -> WholeInput.ofFrames(options), options, MemoryGate.NONE));
  }

  public static Decoding ofMessages(Publisher<Message> messages, DecodeOptions options) {
    return new Decoding(
        new DecodeSession.Source<Message>(
            messages, account -> WholeInput.ofMessages(), options, MemoryGate.NONE));
  }

  public Flux<Frame> frames() {
    return inSession(Mode.FRAMES, Outlet::ofFrames);
  }

  public Flux<RecordBatch> batches() {
    return inSession(Mode.ONE_SCHEMA, session -> Outlet.ofBatches(session, Outlet.Role.REST));
  }

  /** Emits the schema, the batches and any non-Arrow messages (asides), in the order of arrival. */
  public Flux<Object> everything() {
    return inSession(Mode.ONE_SCHEMA, Outlet::ofEverything);
  }

  public <T> Flux<T> scoped(Scope<T> scope) {
    return inSession(
        Mode.ONE_SCHEMA,
        session ->
            Outlet.ofNextSchema(session)
                .flatMapMany(schema -> run(scope, schema, session, Outlet.Role.REST))
                .doFinally(signal -> session.close()));
  }

  public <T> Flux<T> eachScoped(Scope<T> scope) {
    return inSession(
        Mode.MANY_SCHEMAS,
        session -> {
          var found = new AtomicBoolean();
          var cancelled = new AtomicBoolean(); // repeat may pass that on only after the closing
          return Outlet.ofNextSchema(session)
              .doOnNext(schema -> found.set(true))
              .flatMapMany(schema -> run(scope, schema, session, Outlet.Role.UNTIL_SCHEMA))
              .repeat(() -> found.getAndSet(false))
              .onErrorResume(error -> cancelled.get(), error -> Mono.never())
              .doOnCancel(() -> cancelled.set(true))
              .doFinally(signal -> session.close());
        });
  }

  private <T> Flux<T> inSession(Mode mode, Function<DecodeSession<?>, Flux<T>> use) {
    return new Flux<T>() {
      @Override
      public void subscribe(CoreSubscriber<? super T> subscriber) {
        var result = new AtomicReference<Subscription>(Operators.emptySubscription());
        DecodeSession<?> session =
            new DecodeSession<>(
                source,
                mode,
                subscriber.currentContext(),
                thrown -> {
                  result.getAndSet(Operators.emptySubscription()).cancel();
                  subscriber.onError(thrown);
                });
        use.apply(session).doOnSubscribe(result::set).subscribe(subscriber);
      }
    }.contextWrite(CallersTransaction::note);
  }

  private static <T> Flux<T> run(
      Scope<T> scope, Schema schema, DecodeSession<?> session, Outlet.Role role) {
    var available = new AtomicBoolean(true);
    Flux<RecordBatch> batches =
        Flux.defer(
            () ->
                available.getAndSet(false)
                    ? Outlet.ofBatches(session, role)
                    : Flux.error(
                        new IllegalStateException(
                            "a decoded stream's batches can be subscribed to once, and only within its scope")));
    return Flux.from(scope.apply(schema, batches)).doOnTerminate(() -> available.set(false));
  }
}
