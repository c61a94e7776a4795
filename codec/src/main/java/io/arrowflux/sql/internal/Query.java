package io.arrowflux.sql.internal;

import static io.arrowflux.error.ArrowException.Kind.MISMATCH;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.DataType;
import io.arrowflux.sql.SqlQuery;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.SignalType;

/** The user's choices for a query, and the life cycle of each run. */
public record Query(
    Function<Query, Execution> driver, Map<String, DataType> types, int maxRows, long maxBytes)
    implements SqlQuery {
  private static final int DEFAULT_MAX_ROWS = 8192;
  private static final long DEFAULT_MAX_BYTES = 4 << 20;

  public Query {
    if (maxRows <= 0 || maxBytes <= 0) {
      throw new IllegalArgumentException(
          "a batch's limit must be positive, not " + Math.min(maxRows, maxBytes));
    }
  }

  public static SqlQuery of(Function<Query, Execution> driver) {
    return new Query(driver, Map.of(), DEFAULT_MAX_ROWS, DEFAULT_MAX_BYTES);
  }

  @Override
  public <T> Flux<T> open(Function<ArrowStream, ? extends Publisher<T>> scope) {
    Objects.requireNonNull(scope, "scope");
    return Flux.usingWhen(
        Mono.fromSupplier(() -> driver.apply(this)),
        execution -> within(scope, execution.run()),
        execution -> execution.close(SignalType.ON_COMPLETE),
        (execution, failure) -> closeAfter(execution, failure),
        execution -> execution.close(SignalType.CANCEL));
  }

  @Override
  public Flux<RecordBatch> batches() {
    return open(in -> in.batches().defaultIfEmpty(RecordBatch.builder(in.schema()).build()));
  }

  @Override
  public SqlQuery withType(String column, DataType type) {
    Map<String, DataType> changed = new HashMap<>(types);
    changed.put(column, type);
    return new Query(driver, Map.copyOf(changed), maxRows, maxBytes);
  }

  @Override
  public SqlQuery withMaxRows(int maxRows) {
    return new Query(driver, types, maxRows, maxBytes);
  }

  @Override
  public SqlQuery withMaxBytes(long maxBytes) {
    return new Query(driver, types, maxRows, maxBytes);
  }

  /**
   * How to read each column of a result.
   *
   * @throws io.arrowflux.error.ArrowException if a type is unknown, or an override names no column
   */
  public List<ResultColumn> plan(Dialect dialect, List<Declaration> columns) {
    List<String> names = columns.stream().map(Declaration::name).toList();
    Map<String, DataType> chosen = new HashMap<>();
    types.forEach(
        (given, type) -> {
          String name = Names.spelling(given, names);
          if (!names.contains(name) && !names.isEmpty()) {
            throw MISMATCH.because("no column is named \"%s\"; the columns are %s", name, names);
          }
          chosen.put(name, type);
        });
    return columns.stream()
        .map(column -> ResultColumn.of(dialect, column, chosen.get(column.name())))
        .toList();
  }

  private static <T> Flux<T> within(
      Function<ArrowStream, ? extends Publisher<T>> scope, Flux<RecordBatch> result) {
    return result.switchOnFirst(
        (first, all) -> {
          RecordBatch header = first.get();
          return header == null
              ? all.thenMany(Flux.<T>empty())
              : scope.apply(ArrowStream.of(header.schema(), all.skip(1)));
        });
  }

  /** A failure to close must not hide the failure that led to it. */
  private static Mono<Void> closeAfter(Execution execution, Throwable failure) {
    return execution
        .close(SignalType.ON_ERROR)
        .doOnError(also -> !also.equals(failure), failure::addSuppressed)
        .onErrorComplete();
  }
}
