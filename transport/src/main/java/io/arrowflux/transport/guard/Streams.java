package io.arrowflux.transport.guard;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.flux.Decoding;
import io.arrowflux.flux.Pace;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.framing.Guard;
import io.arrowflux.transport.Peer;
import io.arrowflux.transport.StreamListener;
import io.arrowflux.transport.StreamListener.Direction;
import io.arrowflux.transport.TransportException;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.budget.CallAccount;
import io.arrowflux.transport.channel.BufferShare;
import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.signal.Interruption;
import io.netty.channel.Channel;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;

/** Decodes and encodes one call's streams, under its guards and in sight of its listener. */
public final class Streams {
  private final Guards guards;
  private final Peer peer;
  private final @Nullable Channel channel;
  private final StreamListener listener;
  private final CallAccount account;
  private final OutputGuard output;
  private final Sinks.Empty<Void> inputFailure = Sinks.unsafe().empty();
  private final Sinks.Empty<Void> interruption = Sinks.unsafe().empty();
  private volatile @Nullable Throwable interruptedBy;
  private volatile boolean receiving;

  Streams(Guards guards, Peer peer, @Nullable Channel channel) {
    this.guards = guards;
    this.peer = peer;
    this.channel = channel;
    listener = guards.options().listener();
    account = guards.budget.open(new Owner());
    output = new OutputGuard(guards, account);
    BufferShare.join();
  }

  public Peer peer() {
    return peer;
  }

  public TransportOptions options() {
    return guards.options();
  }

  public CallAccount account() {
    return account;
  }

  /** Gives the operators in a handler's chain what they need to be fair and to be charged. */
  public Context addTo(Context context) {
    Context charged =
        context.put(Streams.class, this).put(Guard.class, new Charges(guards, account));
    return channel == null ? charged : charged.put(Pace.class, new Turns(channel.eventLoop()));
  }

  /** Decodes the peer's stream within a scope. */
  public <T> Flux<T> decode(Input input, Function<ArrowStream, ? extends Publisher<T>> scope) {
    return read(input, decoding -> decoding.scoped(scopeOf(scope)));
  }

  public Flux<Frame> frames(Input input) {
    return read(input, Decoding::frames);
  }

  /** The schema, the batches and whatever else the protocol sends, as they came. */
  public Flux<Object> everything(Input input) {
    return read(input, decoding -> counted(Direction.IN, decoding.everything(), Streams::ifBatch));
  }

  /** Messages with no Arrow in them, under the same guards. The listener does not hear of them. */
  public Flux<Object> asides(Input input) {
    return guarded(input, count -> {}, Decoding::everything);
  }

  /** Encodes items that are {@link #paced}, of which some or all are batches. */
  public <T> Flux<ByteBuffer> encode(
      Flux<T> items,
      Function<T, @Nullable RecordBatch> batchOf,
      BiFunction<Flux<T>, Guard, Flux<ByteBuffer>> encoder) {
    return whileOpen(
        Direction.OUT,
        () ->
            encoder
                .apply(counted(Direction.OUT, items, batchOf), output)
                .doOnNext(chunk -> listener.onBytes(peer, Direction.OUT, chunk.remaining())));
  }

  /** A source that is asked for a batch only when there is memory for one. */
  public <T> Flux<T> paced(Flux<T> source) {
    return paced(source, Streams::ifBatch);
  }

  /** The same for items that may hold a batch. */
  public <T> Flux<T> paced(Flux<T> source, Function<T, @Nullable RecordBatch> batchOf) {
    return guards.serves
        ? output.applyTo(source).doOnNext(item -> output.arrived(batchOf.apply(item)))
        : source;
  }

  /** Fails the peer's stream for whoever reads it, and then {@link #interruption}. */
  public void interrupt(Throwable reason) {
    interruptedBy = Objects.requireNonNullElse(interruptedBy, reason);
    var unused = inputFailure.tryEmitError(reason);
    unused = interruption.tryEmitError(reason);
  }

  /** Fails when the call has to end for a reason of the server's. */
  public Mono<Void> interruption() {
    return interruption.asMono();
  }

  public boolean wasInterruptedBy(Throwable error) {
    return error.equals(interruptedBy);
  }

  /** Whether the peer is kept waiting by our sink, or for memory. */
  public boolean isHeldUp() {
    return !account.writing().isRunning()
        && !account.reading().isRunning()
        && (receiving || account.isInLine());
  }

  public void close() {
    account.close();
    BufferShare.leave();
  }

  private <T> Flux<T> read(Input input, Function<Decoding, Flux<T>> use) {
    return whileOpen(
        Direction.IN,
        () -> guarded(input, count -> listener.onBytes(peer, Direction.IN, count), use));
  }

  private <T> Flux<T> guarded(Input input, IntConsumer onBytes, Function<Decoding, Flux<T>> use) {
    TransportOptions options = guards.options();
    boolean requireEndMarker =
        guards.decoding.requireEndMarker()
            || options.alwaysRequireEndMarker()
            || (options.requireEndMarker() && input.end() != Input.End.BODY);
    DecodeOptions adapted =
        guards
            .decoding
            .withStopAtEndMarker(input.end() == Input.End.MARKER)
            .withRequireEndMarker(requireEndMarker);
    return Flux.defer(
        () -> {
          var guard = new InputGuard(guards, account, input.onSchemaMessage(), this::failInput);
          Flux<ByteBuffer> chunks =
              Interruption.of(input.chunks(), inputFailure.asMono())
                  .doOnNext(
                      chunk -> {
                        guard.received(chunk.remaining());
                        onBytes.accept(chunk.remaining());
                      })
                  .doFinally(signal -> guard.close());
          receiving = true;
          return use.apply(Decoding.ofChunks(chunks, input.framers(), adapted, guard))
              .doFinally(signal -> receiving = false);
        });
  }

  private <T> Decoding.Scope<T> scopeOf(Function<ArrowStream, ? extends Publisher<T>> scope) {
    return (schema, batches) ->
        scope.apply(ArrowStream.of(schema, counted(Direction.IN, batches, batch -> batch)));
  }

  /** The error follows the batches that are already whole. */
  private void failInput(Throwable error) {
    var unused = inputFailure.tryEmitError(error); // only the first reason counts
  }

  private <T> Flux<T> whileOpen(Direction direction, Supplier<Flux<T>> stream) {
    return Flux.using(
            () -> {
              listener.onOpen(peer, direction);
              return peer;
            },
            opened -> stream.get(),
            opened -> listener.onClose(peer, direction))
        .hide(); // a fused doOnError would throw an Error instead of passing it on
  }

  private <T> Flux<T> counted(
      Direction direction, Flux<T> items, Function<T, @Nullable RecordBatch> batchOf) {
    return items.doOnNext(
        item -> {
          account.rest();
          RecordBatch batch = batchOf.apply(item);
          if (batch != null) {
            listener.onBatch(peer, direction, batch);
          }
        });
  }

  private static @Nullable RecordBatch ifBatch(Object item) {
    return item instanceof RecordBatch batch ? batch : null;
  }

  private final class Owner implements CallAccount.Owner {
    @Override
    public void resume(Runnable retry) {
      if (channel == null) {
        var unused = Schedulers.parallel().schedule(retry);
      } else {
        channel.eventLoop().execute(retry);
      }
    }

    @Override
    public void onMemory(long change) {
      if (guards.serves) {
        listener.onMemory(peer, change);
      }
    }

    @Override
    public void onWait() {
      listener.onWait(peer);
    }

    /** A peer that does not read cannot be told why. */
    @Override
    public void onEviction(TransportException reason) {
      resume(
          () -> {
            boolean deaf = account.writing().isRunning();
            listener.onEviction(peer);
            interrupt(reason);
            if (deaf && channel != null) {
              Channels.evict(channel);
            }
          });
    }
  }
}
