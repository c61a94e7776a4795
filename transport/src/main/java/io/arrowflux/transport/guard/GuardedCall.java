package io.arrowflux.transport.guard;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.flux.Decoding;
import io.arrowflux.flux.Pace;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.framing.MemoryGate;
import io.arrowflux.transport.Peer;
import io.arrowflux.transport.StreamListener;
import io.arrowflux.transport.StreamListener.Direction;
import io.arrowflux.transport.TransportException;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.budget.Claim;
import io.arrowflux.transport.budget.Ledger;
import io.arrowflux.transport.channel.BufferShare;
import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.channel.SocketProbe;
import io.arrowflux.transport.channel.TcpKeepalive;
import io.arrowflux.transport.signal.Interruption;
import io.netty.channel.Channel;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReference;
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

/** Decodes and encodes one call's streams under its limits, and reports them to its listener. */
public final class GuardedCall {
  private final SharedLimits limits;
  private final Peer peer;
  private final @Nullable Channel channel;
  private final StreamListener listener;
  private final Claim claim;
  private final OutputGate output;
  private final Sinks.Empty<Void> inputFailure = Sinks.unsafe().empty();
  private final Sinks.Empty<Void> interruption = Sinks.unsafe().empty();
  private final AtomicReference<@Nullable Throwable> interruptedBy = new AtomicReference<>();
  private volatile @Nullable Throwable inputError;
  private volatile boolean gotSchema;

  /** Null while no stream is being received. */
  private volatile @Nullable InputGate input;

  private volatile boolean sending;
  private volatile boolean lastBatchCameIn;

  GuardedCall(SharedLimits limits, Peer peer, @Nullable Channel channel) {
    this.limits = limits;
    this.peer = peer;
    this.channel = channel;
    listener = limits.options().listener();
    claim = limits.ledger.open(new Owner());
    output = new OutputGate(limits, claim, this::onWait);
    BufferShare.join();
    if (channel != null) {
      TcpKeepalive.enable(channel, limits.options().peerTimeout());
    }
  }

  public Peer peer() {
    return peer;
  }

  /** Null where Spring does not reveal it. */
  public @Nullable Channel channel() {
    return channel;
  }

  /**
   * The peer has promised heartbeats in its stream, so from now on silence between messages is
   * timed too.
   */
  public void expectHeartbeats(Duration within) {
    InputGate gate = input;
    if (gate != null) {
      gate.expectHeartbeats(within);
    }
  }

  public TransportOptions options() {
    return limits.options();
  }

  public Claim claim() {
    return claim;
  }

  /**
   * Adds this call, its memory gate and its pace to a handler's context, so that operators can
   * charge memory to the budget and yield the event loop.
   */
  public Context addTo(Context context) {
    Context charged =
        context
            .put(GuardedCall.class, this)
            .put(MemoryGate.class, new ClaimGate(claim, this::onWait));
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
    return read(
        input, decoding -> counted(Direction.IN, decoding.everything(), GuardedCall::ifBatch));
  }

  /** Messages with no Arrow in them, under the same limits. The listener does not hear of them. */
  public Flux<Object> plainMessages(Input input) {
    return guarded(input, count -> {}, Decoding::everything);
  }

  /** Encodes items that are {@link #paced}, of which some or all are batches. */
  public <T> Flux<ByteBuffer> encode(
      Flux<T> items,
      Function<T, @Nullable RecordBatch> batchOf,
      BiFunction<Flux<T>, MemoryGate, Flux<ByteBuffer>> encoder) {
    return whileOpen(
        Direction.OUT,
        () -> {
          sending = true;
          return encoder
              .apply(counted(Direction.OUT, items, batchOf), output)
              .doOnNext(chunk -> listener.onBytes(peer, Direction.OUT, chunk.remaining()));
        });
  }

  /** A source that is asked for a batch only when there is memory for one. */
  public <T> Flux<T> paced(Flux<T> source) {
    return paced(source, GuardedCall::ifBatch);
  }

  /** Like {@link #paced(Flux)}, for items that may hold a batch. */
  public <T> Flux<T> paced(Flux<T> source, Function<T, @Nullable RecordBatch> batchOf) {
    return limits.serves
        ? output
            .applyTo(source)
            .doOnNext(item -> output.arrived(batchOf.apply(item)))
            .doFinally(signal -> output.close())
        : source;
  }

  /**
   * Fails the peer's stream for whoever reads it, and then {@link #interruption}. Both happen on
   * the event loop, so that the second cannot overtake the first while a batch is being delivered.
   */
  public void interrupt(Throwable reason) {
    Throwable first =
        Objects.requireNonNullElse(interruptedBy.compareAndExchange(null, reason), reason);
    Runnable fail =
        () -> {
          failInput(first);
          var unused = interruption.tryEmitError(first);
        };
    if (channel == null) {
      fail.run();
      return;
    }
    try {
      Channels.onLoop(channel, fail);
    } catch (RejectedExecutionException stopped) {
      fail.run();
    }
  }

  /**
   * Emits the items until the call is interrupted. If it is already interrupted, the items are
   * never subscribed to.
   */
  public <T> Flux<T> unlessInterrupted(Flux<T> items) {
    return Flux.defer(
        () ->
            Interruption.of(
                interruptedBy.get() == null ? items : Flux.never(), interruption.asMono()));
  }

  /** Fails when the call has to end for a reason of the server's. */
  public Mono<Void> interruption() {
    return interruption.asMono();
  }

  /** Tells the listener that this call has failed, and on a server the error handler too. */
  public void report(Throwable error) {
    limits.report(peer, error);
  }

  /** Notes that an error came of the peer's input, so that the peer may be told its text. */
  public void blameInput(Throwable error) {
    inputError = error;
  }

  /** Notes that the application has seen the peer's schema, and so may find it unfit. */
  public void gotSchema() {
    gotSchema = true;
  }

  public boolean hasGotSchema() {
    return gotSchema;
  }

  /** What the peer is told of the error that ends this call. */
  public Verdict verdictOn(Throwable error) {
    return Verdict.on(
        error, error.equals(inputError) || error.equals(interruptedBy.get()), gotSchema);
  }

  /** Whether the peer is kept waiting by our handler, or for memory. */
  public boolean isHeldUp() {
    return !isPeersTurn() && (input != null || claim.isWaiting());
  }

  /**
   * Ends the call to free resources for others. If a write is pending, the peer is not reading and
   * cannot be told why, so its channel is reset.
   */
  public void shed(TransportException reason) {
    boolean deaf = claim.isWriting();
    listener.onEviction(peer);
    interrupt(reason);
    if (deaf && channel != null) {
      Channels.evict(channel, Ledger.TICK.multipliedBy(Ledger.PATIENCE));
    }
  }

  public void close() {
    claim.close();
    BufferShare.leave();
  }

  private <T> Flux<T> read(Input input, Function<Decoding, Flux<T>> use) {
    return whileOpen(
        Direction.IN,
        () -> guarded(input, count -> listener.onBytes(peer, Direction.IN, count), use));
  }

  private <T> Flux<T> guarded(Input input, IntConsumer onBytes, Function<Decoding, Flux<T>> use) {
    TransportOptions options = limits.options();
    boolean requireEndMarker =
        limits.decoding.requireEndMarker()
            || options.alwaysRequireEndMarker()
            || (options.requireEndMarker() && input.end() != Input.End.BODY);
    DecodeOptions adapted =
        limits
            .decoding
            .withStopAtEndMarker(input.end() == Input.End.MARKER)
            .withRequireEndMarker(requireEndMarker);
    return Flux.defer(
        () -> {
          var gate =
              new InputGate(
                  claim,
                  this::onWait,
                  options.stallTimeout(),
                  input.onSchemaMessage(),
                  this::failInput);
          Flux<ByteBuffer> chunks =
              Interruption.of(input.chunks(), inputFailure.asMono())
                  .doOnNext(
                      chunk -> {
                        gate.received(chunk.remaining());
                        onBytes.accept(chunk.remaining());
                      })
                  .doFinally(signal -> gate.close());
          this.input = gate;
          return use.apply(Decoding.ofChunks(chunks, input.framers(), adapted, gate))
              .doFinally(
                  signal -> {
                    this.input = null;
                    gate.withdraw();
                  });
        });
  }

  private <T> Decoding.Scope<T> scopeOf(Function<ArrowStream, ? extends Publisher<T>> scope) {
    return (schema, batches) ->
        scope.apply(ArrowStream.of(schema, counted(Direction.IN, batches, batch -> batch)));
  }

  /** Fails the input. The subscriber first gets the batches that were completely received. */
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
          RecordBatch batch = batchOf.apply(item);
          if (batch != null) {
            if (sending) {
              lastBatchCameIn = direction == Direction.IN;
            }
            listener.onBatch(peer, direction, batch);
          }
        });
  }

  private static @Nullable RecordBatch ifBatch(Object item) {
    return item instanceof RecordBatch batch ? batch : null;
  }

  /**
   * Whether the call is waiting for its peer to read or to send. Silence between messages does not
   * count while the peer may be waiting for the reply to its last batch.
   */
  private boolean isPeersTurn() {
    InputGate gate = input;
    return claim.isWriting()
        || (gate != null
            && (gate.isWaitingInMessage()
                || (gate.isWaitingBetweenMessages() && !lastBatchCameIn)));
  }

  private void onWait() {
    listener.onWait(peer);
  }

  private final class Owner implements Claim.Owner {
    private final @Nullable SocketProbe socket = channel == null ? null : new SocketProbe(channel);

    @Override
    public void resume(Runnable retry) {
      try {
        if (channel == null) {
          var unused = Schedulers.parallel().schedule(retry);
        } else {
          Channels.afterOthers(channel.eventLoop(), retry);
        }
      } catch (RejectedExecutionException stopped) {
        // The event loop has closed its channels, which ends the call.
      }
    }

    /**
     * Runs the check on the event loop, after the loop has served its sockets. A busy event loop
     * thus delays the check, and the peer is not blamed for the delay.
     */
    @Override
    public void probe() {
      resume(
          () -> {
            boolean peersTurn = isPeersTurn();
            if (socket != null && claim.isWriting()) {
              claim.moved(socket.bytesTaken());
            }
            if (peersTurn || (socket != null && socket.hasLostItsPeer())) {
              claim.blamePeer();
            }
          });
    }

    @Override
    public void shed(TransportException reason) {
      resume(() -> GuardedCall.this.shed(reason));
    }

    @Override
    public void onMemory(long change) {
      if (limits.serves && change != 0) {
        listener.onMemory(peer, change);
      }
    }
  }
}
