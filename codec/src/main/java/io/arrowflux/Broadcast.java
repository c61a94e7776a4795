package io.arrowflux;

import io.arrowflux.pipeline.Broadcasting;
import io.arrowflux.schema.Schema;
import java.util.UUID;
import java.util.function.BiFunction;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

/**
 * One live stream, for subscribers who come and go. It starts with the first, and runs until its
 * source ends or it is disposed. Each gets the batches from its arrival on, and its first says how
 * many rows it has missed. One who comes too late for any gets an error.
 *
 * <pre>{@code
 * Broadcast feed = quotes.broadcast();
 * ArrowTcp.server(tcp).send(feed.stream()).bindNow();
 * }</pre>
 *
 * <p>A live source is never held up, unless a subscriber is to be waited for. One that has its
 * batches ready goes as fast as the fastest subscriber. Encoders compress each batch once between
 * them.
 */
public final class Broadcast implements Resumable {
  /** In a batch's metadata: how many rows this subscriber has missed just before it. */
  public static final String SKIPPED_ROWS = Broadcasting.SKIPPED_ROWS;

  private static final long DEFAULT_MAX_BYTES = 16 << 20;

  /** What becomes of a subscriber who falls too far behind. */
  public enum WhenSlow {
    /** It fails at once with an {@link io.arrowflux.error.ArrowException}. */
    FAIL,
    /** It loses its oldest batches, and finds their row count under {@link #SKIPPED_ROWS}. */
    SKIP,
    /**
     * The source waits for it, and so do all others. A stream made before the source starts is
     * waited for even before it is subscribed to, and so gets every row.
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

  /** A stream whose subscribers may each be so many bytes behind, and at least one batch. */
  public ArrowStream stream(long maxBytes, WhenSlow whenSlow) {
    if (maxBytes <= 0) {
      throw new IllegalArgumentException("maxBytes must be positive, not " + maxBytes);
    }
    return ArrowStream.of(
        schema, broadcasting.batches(maxBytes, Broadcasting.Overflow.valueOf(whenSlow.name())));
  }

  /**
   * Reads from a position in {@linkplain ArrowStream#broadcast(long) the window}, and then follows
   * the live rows. A reader fails when it is the window and 16 MiB behind.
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
