package io.arrowflux;

import io.arrowflux.aggregate.Plan;
import io.arrowflux.aggregate.WholeStream;
import io.arrowflux.aggregate.Windowing;
import io.arrowflux.error.ArrowException;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stream's rows by key, ready to be aggregated. All nulls form one key, as do all NaNs, and 0.0
 * with -0.0.
 *
 * <pre>{@code
 * trades.groupBy("sym").window(tumbling("at", Duration.ofMinutes(1))).aggregate(max("price"))
 * }</pre>
 */
public final class Grouping {
  private final ArrowStream source;
  private final List<String> keys;
  private final @Nullable Window window;
  private final long maxStateBytes;

  Grouping(ArrowStream source, List<String> keys) {
    this(source, keys, null, Runtime.getRuntime().maxMemory() / 4);
  }

  private Grouping(
      ArrowStream source, List<String> keys, @Nullable Window window, long maxStateBytes) {
    this.source = source;
    this.keys = keys;
    this.window = window;
    this.maxStateBytes = maxStateBytes;
  }

  /**
   * Aggregates each window by itself. The result starts with the columns {@code window_start} and
   * {@code window_end}.
   */
  public Grouping window(Window windows) {
    return new Grouping(source, keys, Objects.requireNonNull(windows, "windows"), maxStateBytes);
  }

  /**
   * The stream fails when its keys and aggregates take more than about this. Default: a quarter of
   * the heap.
   */
  public Grouping withMaxStateBytes(long bytes) {
    if (bytes <= 0) {
      throw new IllegalArgumentException("maxStateBytes must be positive, not " + bytes);
    }
    return new Grouping(source, keys, window, bytes);
  }

  /**
   * A row for each key, with the keys and then the aggregates, in the order in which the keys first
   * came. It is emitted when its window closes or the stream completes, and never after a failure.
   *
   * @throws ArrowException if a column is missing, or has a type that does not suit
   */
  public ArrowStream aggregate(Aggregate... aggregates) {
    List<Plan.Wanted> wanted = Stream.of(aggregates).map(each -> each.wanted).toList();
    Supplier<Plan> plans = () -> new Plan(source.schema(), keys, wanted, maxStateBytes);
    Window windows = window;
    if (windows == null) {
      return source.computing(
          plans.get().schemaAfter(List.of()), () -> new WholeStream(plans.get()));
    }
    Supplier<Windowing> windowings =
        () -> new Windowing(plans.get(), windows.rulesFor(source.schema()));
    return source.computing(windowings.get().schema(), windowings::get);
  }
}
