package io.arrowflux;

import io.arrowflux.column.Layouts;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.compute.Split;
import io.arrowflux.layout.Layout;
import io.arrowflux.pipeline.Partitioner;
import io.arrowflux.schema.Schema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/**
 * How {@link ArrowStream#partition} divides rows, and how much it may hold. Values that are equal
 * have one key in any layout and width, and so do all nulls.
 */
public final class Partitioning {
  private static final int BY_KEY = 0;
  private static final int DEFAULT_MAX_KEYS = 10_000;
  private static final long DEFAULT_MAX_BYTES =
      Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 8);

  private final String[] columns;
  private final int hashed;
  private final int maxKeys;
  private final long maxWaitingBytes;

  private Partitioning(String[] columns, int hashed, int maxKeys, long maxWaitingBytes) {
    if (columns.length == 0) {
      throw new IllegalArgumentException("name at least one key column");
    }
    this.columns = columns.clone();
    this.hashed = hashed;
    this.maxKeys = maxKeys;
    this.maxWaitingBytes = maxWaitingBytes;
  }

  /** A partition for each key, from its first row on. */
  public static Partitioning byKey(String... columns) {
    return new Partitioning(columns, BY_KEY, DEFAULT_MAX_KEYS, DEFAULT_MAX_BYTES);
  }

  /**
   * Creates {@code count} partitions at the start, and assigns rows to them as {@link
   * RecordBatch#partition(int, String...)} does.
   */
  public static Partitioning byHash(int count, String... columns) {
    requirePositive("the count", count);
    return new Partitioning(columns, count, DEFAULT_MAX_KEYS, DEFAULT_MAX_BYTES);
  }

  /** Limits the number of distinct keys. One more fails the stream. Default: 10,000. */
  public Partitioning withMaxKeys(int keys) {
    requirePositive("maxKeys", keys);
    return new Partitioning(columns, hashed, keys, maxWaitingBytes);
  }

  /**
   * Limits the bytes queued in all partitions together. At the limit the source is paused. If all
   * queued rows are in partitions that nobody has subscribed to, the stream fails instead. Default:
   * 64 MiB, or an eighth of the heap if that is less.
   */
  public Partitioning withMaxWaitingBytes(long bytes) {
    requirePositive("maxWaitingBytes", bytes);
    return new Partitioning(columns, hashed, maxKeys, bytes);
  }

  Flux<Partition> applyTo(ArrowStream stream) {
    Schema schema = stream.schema();
    var unused = schema.select(columns); // fails now if one is missing
    return Partitioner.partition(stream.batches(), new Plan(schema), maxKeys, maxWaitingBytes);
  }

  private static void requirePositive(String name, long value) {
    if (value < 1) {
      throw new IllegalArgumentException(name + " must be positive, not " + value);
    }
  }

  private final class Plan implements Partitioner.Plan<Object, Partition> {
    private final Schema schema;

    Plan(Schema schema) {
      this.schema = schema;
    }

    @Override
    public List<Object> firstParts() {
      return IntStream.range(0, hashed).<Object>mapToObj(number -> number).toList();
    }

    @Override
    public Map<Object, RecordBatch> split(RecordBatch batch) {
      List<Layout> keys = Layouts.of(batch.select(columns));
      Map<?, int[]> rows = hashed == BY_KEY ? Split.byKey(keys) : Split.byHash(keys, hashed);
      Map<Object, RecordBatch> parts = new LinkedHashMap<>();
      rows.forEach((part, own) -> parts.put(part, Layouts.part(batch, own)));
      return parts;
    }

    @Override
    public Partition open(Object part, @Nullable RecordBatch rows, Flux<RecordBatch> batches) {
      List<@Nullable Object> key = new ArrayList<>();
      if (rows == null) {
        key.add(part);
      } else { // from a copy, since a nested value would keep its batch
        rows.select(columns).take(0).columns().forEach(column -> key.add(column.get(0)));
      }
      return new Partition(Collections.unmodifiableList(key), ArrowStream.of(schema, batches));
    }
  }
}
