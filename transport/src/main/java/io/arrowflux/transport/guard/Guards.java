package io.arrowflux.transport.guard;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.transport.Peer;
import io.arrowflux.transport.StreamListener;
import io.arrowflux.transport.StreamListener.Direction;
import io.arrowflux.transport.TransportOptions;
import java.nio.ByteBuffer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/** Decodes and encodes the streams of one server or client, under its limits and its listener. */
public final class Guards {
  private final TransportOptions options;
  private final DecodeOptions decoding;
  private final Budget budget;

  private Guards(TransportOptions options, DecodeOptions decoding, long maxPartialBytes) {
    this.options = options;
    this.decoding = decoding.withZeroCopy(false);
    budget = new Budget(maxPartialBytes);
  }

  public static Guards ofServer(TransportOptions options) {
    DecodeOptions own = options.decoding();
    int limit = options.maxMessageBytes();
    return new Guards(
        options,
        own.withMaxBodyBytes(Math.min(limit, own.maxBodyBytes()))
            .withMaxMetadataBytes(Math.min(limit, own.maxMetadataBytes())),
        options.maxPartialBytes());
  }

  public static Guards ofClient(TransportOptions options) {
    // A client's errors go to its subscriber.
    return new Guards(
        options.withErrorHandler((peer, error) -> {}), options.decoding(), Long.MAX_VALUE);
  }

  public TransportOptions options() {
    return options;
  }

  /** Tells the listener of a failed call, and on a server the error handler too. */
  public void report(Peer peer, Throwable error) {
    try {
      options.listener().onError(peer, error);
      options.errorHandler().accept(peer, error);
    } catch (RuntimeException e) { // the connection must still be ended
      Operators.onErrorDropped(e, Context.empty());
    }
  }

  /** Decodes a peer's stream within a scope. */
  public <T> Flux<T> decode(
      Peer peer, Input input, Function<ArrowStream, ? extends Publisher<T>> scope) {
    return read(
        peer,
        input,
        (chunks, adapted) ->
            ArrowFlux.decode(
                chunks,
                adapted,
                in -> scope.apply(in.transform(all -> countBatches(peer, Direction.IN, all)))));
  }

  public Flux<Frame> frames(Peer peer, Input input) {
    return read(peer, input, ArrowFlux::frames);
  }

  /** Encodes batches for a peer, with the given encoder. */
  public Flux<ByteBuffer> encode(
      Peer peer, Flux<RecordBatch> batches, Function<Flux<RecordBatch>, Flux<ByteBuffer>> encoder) {
    return whileOpen(
        peer,
        Direction.OUT,
        () ->
            countBytes(
                peer, Direction.OUT, encoder.apply(countBatches(peer, Direction.OUT, batches))));
  }

  private <T> Flux<T> read(
      Peer peer, Input input, BiFunction<Publisher<ByteBuffer>, DecodeOptions, Flux<T>> decoder) {
    boolean requireEndMarker =
        decoding.requireEndMarker()
            || options.alwaysRequireEndMarker()
            || (options.requireEndMarker() && input.end() != Input.End.BODY);
    DecodeOptions adapted =
        decoding
            .withStopAtEndMarker(input.end() == Input.End.MARKER)
            .withRequireEndMarker(requireEndMarker);
    Flux<ByteBuffer> chunks = countBytes(peer, Direction.IN, input.chunks());
    return whileOpen(
        peer,
        Direction.IN,
        () -> decoder.apply(new GuardedInput(chunks, options.stallTimeout(), budget), adapted));
  }

  private <T> Flux<T> whileOpen(Peer peer, Direction direction, Supplier<Flux<T>> stream) {
    return Flux.using(
        () -> {
          options.listener().onOpen(peer, direction);
          return peer;
        },
        opened -> stream.get(),
        opened -> options.listener().onClose(peer, direction));
  }

  private Flux<RecordBatch> countBatches(Peer peer, Direction direction, Flux<RecordBatch> all) {
    StreamListener listener = options.listener();
    return all.doOnNext(batch -> listener.onBatch(peer, direction, batch));
  }

  private Flux<ByteBuffer> countBytes(Peer peer, Direction direction, Flux<ByteBuffer> chunks) {
    StreamListener listener = options.listener();
    return chunks.doOnNext(chunk -> listener.onBytes(peer, direction, chunk.remaining()));
  }
}
