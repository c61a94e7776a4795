package io.arrowflux;

import io.arrowflux.aggregate.Joining;
import io.arrowflux.aggregate.TableIndex;
import io.arrowflux.column.Layouts;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.Schema;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * A table in memory, whose columns {@link ArrowStream#leftJoin} and {@link ArrowStream#innerJoin}
 * add to a stream's rows by key. Any number of streams may share it, and it can be replaced while
 * they run.
 */
public final class LookupTable {
  private final Schema schema;
  private final List<String> keys;
  private final boolean repeats;
  private final AtomicLong replacementsBegun = new AtomicLong();
  private long installed;
  private volatile TableIndex index;

  private LookupTable(RecordBatch rows, String[] keys, boolean repeats) {
    if (keys.length == 0) {
      throw new IllegalArgumentException("a table needs at least one key column");
    }
    schema = rows.schema();
    this.keys = List.of(keys);
    this.repeats = repeats;
    index = new TableIndex(rows, this.keys, repeats);
  }

  /**
   * A table with unique keys. The index is built on the calling thread. To avoid that on an event
   * loop, create an empty table and load it with {@link #replace}.
   *
   * @throws ArrowException if a key is repeated
   */
  public static LookupTable of(RecordBatch rows, String... keyColumns) {
    return new LookupTable(rows, keyColumns, false);
  }

  /** A table in which a key may have several rows. A stream's row is then repeated for each. */
  public static LookupTable withRepeatedKeys(RecordBatch rows, String... keyColumns) {
    return new LookupTable(rows, keyColumns, true);
  }

  /**
   * Reads new rows, conforms them to this table's schema, and replaces the table's rows with them.
   * Each batch of a joined stream sees either the old rows or the new ones. If reading fails, the
   * old rows stay. If two replacements overlap, the one that began later wins.
   */
  public Mono<Void> replace(ArrowStream rows) {
    return Mono.defer(
        () -> {
          long number = replacementsBegun.incrementAndGet();
          return rows.conformTo(schema)
              .batches()
              .map(Layouts::keepable)
              .defaultIfEmpty(RecordBatch.builder(schema).build())
              .collectList()
              .publishOn(Schedulers.parallel())
              .doOnNext(
                  batches ->
                      install(number, new TableIndex(RecordBatch.concat(batches), keys, repeats)))
              .then();
        });
  }

  private synchronized void install(long number, TableIndex other) {
    if (number > installed) {
      installed = number;
      index = other;
    }
  }

  ArrowStream joinTo(ArrowStream source, String[] sourceKeys, boolean keepsUnmatched) {
    List<String> own = sourceKeys.length == 0 ? keys : List.of(sourceKeys);
    if (own.size() != keys.size()) {
      throw new IllegalArgumentException(
          "the table has the keys " + keys + ", and the stream " + own);
    }
    Schema joined = Joining.schemaOf(source.schema(), own, schema, keys, keepsUnmatched);
    int[] positions = own.stream().mapToInt(source.schema()::indexOf).toArray();
    return source.computing(
        joined, () -> new Joining(source.schema(), joined, positions, keepsUnmatched, () -> index));
  }
}
