package io.arrowflux.flux;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.decode.Message;
import io.arrowflux.ipc.decode.MessageReader;
import io.arrowflux.ipc.decode.StreamReader;
import io.arrowflux.schema.Schema;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The operators that start from bytes or from a file's messages, in plain and scoped forms. */
public final class Decoding {
  /** What is done with one stream. */
  public interface Scope<T> extends BiFunction<Schema, Flux<RecordBatch>, Publisher<T>> {}

  private final Function<MessageReader, DecodeSession<?>> sessions;
  private final DecodeOptions options;

  private Decoding(DecodeOptions options, Function<MessageReader, DecodeSession<?>> sessions) {
    this.options = Objects.requireNonNull(options, "options");
    this.sessions = sessions;
  }

  public static Decoding ofChunks(Publisher<? extends ByteBuffer> chunks, DecodeOptions options) {
    Objects.requireNonNull(chunks, "bytes");
    return new Decoding(
        options,
        reader -> new DecodeSession<>(chunks, new ChunkInput(chunks, options), reader, options));
  }

  public static Decoding ofMessages(Publisher<Message> messages, DecodeOptions options) {
    return new Decoding(
        options,
        reader -> new DecodeSession<>(messages, MessageInput.ofMessages(), reader, options));
  }

  public Flux<Frame> frames() {
    return Flux.defer(
        () -> Outlet.of(sessions.apply(MessageReader.frames()), Frame.class, Outlet.Role.REST));
  }

  public Flux<RecordBatch> batches() {
    return Flux.defer(() -> Outlet.of(newSession(false), RecordBatch.class, Outlet.Role.REST));
  }

  public <T> Flux<T> scoped(Scope<T> scope) {
    return Flux.defer(
        () -> {
          DecodeSession<?> session = newSession(false);
          return nextSchema(session)
              .flatMapMany(schema -> run(scope, schema, session, Outlet.Role.REST))
              .doFinally(signal -> session.close());
        });
  }

  public <T> Flux<T> eachScoped(Scope<T> scope) {
    return Flux.defer(
        () -> {
          DecodeSession<?> session = newSession(true);
          var found = new AtomicBoolean();
          return nextSchema(session)
              .doOnNext(schema -> found.set(true))
              .flatMapMany(schema -> run(scope, schema, session, Outlet.Role.UNTIL_SCHEMA))
              .repeat(() -> found.getAndSet(false))
              .doFinally(signal -> session.close());
        });
  }

  private DecodeSession<?> newSession(boolean schemasMayDiffer) {
    return sessions.apply(new StreamReader(options, schemasMayDiffer));
  }

  private static Mono<Schema> nextSchema(DecodeSession<?> session) {
    return Outlet.of(session, Schema.class, Outlet.Role.ONE_SCHEMA).singleOrEmpty();
  }

  private static <T> Flux<T> run(
      Scope<T> scope, Schema schema, DecodeSession<?> session, Outlet.Role role) {
    var available = new AtomicBoolean(true);
    Flux<RecordBatch> batches =
        Flux.defer(
            () ->
                available.getAndSet(false)
                    ? Outlet.of(session, RecordBatch.class, role)
                    : Flux.error(
                        new IllegalStateException(
                            "a decoded stream's batches can be subscribed to once, and only within its scope")));
    return Flux.from(scope.apply(schema, batches)).doOnTerminate(() -> available.set(false));
  }
}
