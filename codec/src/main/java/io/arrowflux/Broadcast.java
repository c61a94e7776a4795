package io.arrowflux;

import io.arrowflux.pipeline.Broadcasting;
import io.arrowflux.schema.Schema;
import java.util.UUID;
import java.util.function.BiFunction;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

/**
 * One live stream, for subscribers who come and go. It starts with the first subscriber, and runs
 * until its source ends or it is disposed. Each subscriber gets the batches from its arrival on,
 * and its first batch says how many rows it has missed. A subscriber that arrives too late for any
 * batch gets an error.
 *
 * <pre>{@code
 * Broadcast feed = quotes.broadcast();
 * ArrowTcp.server(tcp).send(feed.stream()).bindNow();
 * }</pre>
 *
 * <p>A live source is paused only for a subscriber that chose {@link WhenSlow#WAIT}. A source that
 * has its batches ready goes as fast as the fastest subscriber. Each batch is compressed once, and
 * the subscribers' encoders share the result.
 */
public final class Broadcast implements Resumable {
  /**
   * The key in a batch's metadata that gives how many rows this subscriber missed just before that
   * batch.
   */
  public static final String SKIPPED_ROWS = Broadcasting.SKIPPED_ROWS;

  private static final long DEFAULT_MAX_BYTES = 16 << 20;

  /** What becomes of a subscriber who falls too far behind. */
  public enum WhenSlow {
    /** The subscriber fails at once with an {@link io.arrowflux.error.ArrowException}. */
    FAIL,
    /**
     * The subscriber loses its oldest queued batches. The next batch that it gets has their row
     * count under {@link #SKIPPED_ROWS}.
     */
    SKIP,
    /**
     * The source waits for the subscriber, which delays all other subscribers too. A stream created
     * before the source starts is waited for even before it is subscribed to, and so gets every
     * row.
     */
    WAIT
  }

  private final String name = "live-" + UUID.randomUUID();
  private final Schema schema;
  private final Broadcasting broadcasting;

  Broadcast(ArrowStream source, long windowBytes) {
    schema = source.schema();
    broadcasting = new Broadcasting(source.batches(), windowBytes);
  }

  /** A stream whose subscribers each fail when they are 16 MiB behind. */
  public ArrowStream stream() {
    return stream(DEFAULT_MAX_BYTES, WhenSlow.FAIL);
  }

  /**
   * A stream whose subscribers may each fall {@code maxBytes} behind before {@code whenSlow}
   * applies. One batch is always allowed, whatever its size.
   */
  public ArrowStream stream(long maxBytes, WhenSlow whenSlow) {
    if (maxBytes <= 0) {
      throw new IllegalArgumentException("maxBytes must be positive, not " + maxBytes);
    }
    return ArrowStream.of(
        schema, broadcasting.batches(maxBytes, Broadcasting.Overflow.valueOf(whenSlow.name())));
  }

  /**
   * Reads from a position in {@linkplain ArrowStream#broadcast(long) the window}, and then follows
   * the live rows. A reader fails when it falls behind by more than the window's size plus 16 MiB.
   */
  @Override
  public <T> Flux<T> read(
      Position from, BiFunction<Position, ArrowStream, ? extends Publisher<T>> scope) {
    return broadcasting.resume(
        (first, end) -> from.within(name, first, end).row(),
        DEFAULT_MAX_BYTES,
        resumed ->
            scope.apply(
                new Position(name, resumed.firstRow()), ArrowStream.of(schema, resumed.batches())));
  }

  /** Cancels the source. Subscribers get an error, since the data has not ended. */
  public void dispose() {
    broadcasting.dispose();
  }
}
