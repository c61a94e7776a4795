package io.arrowflux.transport.guard;

import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.transport.Peer;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.budget.Ledger;
import io.netty.channel.Channel;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Operators;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;

/** The limits of one server or client, which all its calls share. */
public final class SharedLimits {
  private static final long FIRST_GUESS_AT_A_BATCH = 16 << 10;

  final DecodeOptions decoding;
  final Ledger ledger;
  final boolean serves;

  /** The estimate for a stream's first batch: the batch size that any stream recorded last. */
  volatile long usualBatchBytes = FIRST_GUESS_AT_A_BATCH;

  private final TransportOptions options;

  private SharedLimits(TransportOptions options, DecodeOptions decoding, boolean serves) {
    this.options = options;
    this.decoding = decoding.withZeroCopy(false);
    this.serves = serves;
    ledger =
        new Ledger(
            options.maxMemoryBytes(),
            options.maxPartialBytes(),
            options.maxMemoryWait(),
            this::tickLater);
  }

  public static SharedLimits ofServer(TransportOptions options) {
    DecodeOptions own = options.decoding();
    int limit = options.maxMessageBytes();
    return new SharedLimits(
        options,
        own.withMaxBodyBytes(Math.min(limit, own.maxBodyBytes()))
            .withMaxMetadataBytes(Math.min(limit, own.maxMetadataBytes())),
        true);
  }

  /** A client has no budget, and its errors go to its subscriber. */
  public static SharedLimits ofClient(TransportOptions options) {
    return new SharedLimits(
        options
            .withErrorHandler((peer, error) -> {})
            .withMaxMemoryBytes(Long.MAX_VALUE)
            .withMaxPartialBytes(Long.MAX_VALUE),
        options.decoding(),
        false);
  }

  public TransportOptions options() {
    return options;
  }

  /** The streams of one call, which must be closed. Spring may not reveal the channel. */
  public GuardedCall open(Peer peer, @Nullable Channel channel) {
    return new GuardedCall(this, peer, channel);
  }

  /** Uses the streams of one call for as long as the result runs. */
  public <T> Flux<T> within(
      Peer peer, @Nullable Channel channel, Function<GuardedCall, Flux<T>> use) {
    return Flux.using(
            () -> open(peer, channel),
            streams -> use.apply(streams).contextWrite(streams::addTo),
            GuardedCall::close)
        .hide(); // as in GuardedCall
  }

  /** Tells the listener of a failed call, and on a server the error handler too. */
  public void report(Peer peer, Throwable error) {
    try {
      options.listener().onError(peer, error);
      options.errorHandler().accept(peer, error);
    } catch (RuntimeException | LinkageError e) { // the connection must still be ended
      Operators.onErrorDropped(e, Context.empty());
    }
  }

  /**
   * Schedules each tick after the previous one, so that a pause of this process counts as one tick
   * at most.
   */
  private void tickLater() {
    Runnable tick =
        () -> {
          if (ledger.tick()) {
            tickLater();
          }
        };
    var unused = Schedulers.parallel().schedule(tick, Ledger.TICK.toNanos(), TimeUnit.NANOSECONDS);
  }
}
