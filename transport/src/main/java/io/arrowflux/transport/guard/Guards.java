package io.arrowflux.transport.guard;

import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.transport.Peer;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.budget.Budget;
import io.arrowflux.transport.budget.PartialLimit;
import io.netty.channel.Channel;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/** The limits of one server or client, which all its calls share. */
public final class Guards {
  private static final long FIRST_GUESS_AT_A_BATCH = 16 << 10;

  final DecodeOptions decoding;
  final Budget budget;
  final PartialLimit partialLimit;
  final boolean serves;

  /** How large a stream's first batch is likely to be: as the last one of any other. */
  volatile long usualBatchBytes = FIRST_GUESS_AT_A_BATCH;

  private final TransportOptions options;

  private Guards(TransportOptions options, DecodeOptions decoding, boolean serves) {
    this.options = options;
    this.decoding = decoding.withZeroCopy(false);
    this.serves = serves;
    budget = new Budget(options.maxMemoryBytes());
    partialLimit = new PartialLimit(options.maxPartialBytes(), options.maxMemoryBytes());
  }

  public static Guards ofServer(TransportOptions options) {
    DecodeOptions own = options.decoding();
    int limit = options.maxMessageBytes();
    return new Guards(
        options,
        own.withMaxBodyBytes(Math.min(limit, own.maxBodyBytes()))
            .withMaxMetadataBytes(Math.min(limit, own.maxMetadataBytes())),
        true);
  }

  /** A client has no budget, and its errors go to its subscriber. */
  public static Guards ofClient(TransportOptions options) {
    return new Guards(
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
  public Streams open(Peer peer, @Nullable Channel channel) {
    return new Streams(this, peer, channel);
  }

  /** Uses the streams of one call for as long as the result runs. */
  public <T> Flux<T> within(Peer peer, @Nullable Channel channel, Function<Streams, Flux<T>> use) {
    return Flux.using(
            () -> open(peer, channel),
            streams -> use.apply(streams).contextWrite(streams::addTo),
            Streams::close)
        .hide(); // as in Streams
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
}
