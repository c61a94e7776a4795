package io.arrowflux.sql.session;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.flux.CallersTransaction;
import io.arrowflux.flux.FirstSignal;
import io.arrowflux.schema.DataType;
import io.arrowflux.sql.SqlQuery;
import io.arrowflux.sql.dialect.Declaration;
import io.arrowflux.sql.dialect.Dialect;
import io.arrowflux.sql.dialect.Names;
import io.arrowflux.sql.dialect.Reading;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/** A query's options, and the steps of running it. */
public record Query(
    Function<ContextView, ? extends Session> sessions,
    String sql,
    List<@Nullable Object> parameters,
    Map<String, DataType> types,
    int maxRows,
    long maxBytes)
    implements SqlQuery {
  private static final int DEFAULT_MAX_ROWS = 8192;
  private static final long DEFAULT_MAX_BYTES = 4 << 20;

  public Query {
    if (maxRows <= 0 || maxBytes <= 0) {
      throw new IllegalArgumentException(
          "a batch's limit must be positive, not " + Math.min(maxRows, maxBytes));
    }
  }

  public static SqlQuery of(
      Function<ContextView, ? extends Session> sessions,
      String sql,
      @Nullable Object[] parameters) {
    return new Query(
        sessions,
        Objects.requireNonNull(sql, "sql"),
        Arrays.asList(parameters.clone()),
        Map.of(),
        DEFAULT_MAX_ROWS,
        DEFAULT_MAX_BYTES);
  }

  @Override
  public <T> Flux<T> open(Function<ArrowStream, ? extends Publisher<T>> scope) {
    Objects.requireNonNull(scope, "scope");
    return Session.during(
            sessions,
            (session, dialect) ->
                (Statements.refusesTransactions(sql)
                        ? Mono.just(false)
                        : session.begin(
                            Statements.onlyReads(sql)
                                ? Session.Purpose.READ
                                : Session.Purpose.CHANGE))
                    .flatMapMany(ownTransaction -> run(session, ownTransaction, scope)))
        .contextWrite(CallersTransaction::note);
  }

  @Override
  public Flux<RecordBatch> batches() {
    return open(in -> in.batches().defaultIfEmpty(RecordBatch.builder(in.schema()).build()));
  }

  @Override
  public SqlQuery withType(String column, DataType type) {
    Map<String, DataType> changed = new HashMap<>(types);
    changed.put(column, type);
    return new Query(sessions, sql, parameters, Map.copyOf(changed), maxRows, maxBytes);
  }

  @Override
  public SqlQuery withMaxRows(int maxRows) {
    return new Query(sessions, sql, parameters, types, maxRows, maxBytes);
  }

  @Override
  public SqlQuery withMaxBytes(long maxBytes) {
    return new Query(sessions, sql, parameters, types, maxRows, maxBytes);
  }

  /** The error for a statement that has a second result. */
  public static ArrowException severalResults() {
    return ArrowException.Kind.UNSUPPORTED.because(
        "the statement has more than one result set; run each query by itself");
  }

  /**
   * How to read each column of a result.
   *
   * @throws ArrowException if a type is unknown, or an override names no column
   */
  public List<Reading> plan(Dialect dialect, List<Declaration> columns) {
    List<String> names = columns.stream().map(Declaration::name).toList();
    Map<String, DataType> chosen = new HashMap<>();
    types.forEach(
        (given, type) -> {
          String name = Names.spelling(given, names);
          if (!names.contains(name) && !names.isEmpty()) {
            throw ArrowException.Kind.MISMATCH.because(
                "no column is named \"%s\"; the columns are %s", name, names);
          }
          chosen.put(name, type);
        });
    return columns.stream()
        .map(column -> dialect.reading(column, chosen.get(column.name())))
        .toList();
  }

  /**
   * Runs the query and the scope. The scope's last value is held back until the commit, since a
   * subscriber may treat that value as success and cancel. Once the whole result is fetched, any
   * value may be the last, so each is held until the next arrives.
   */
  private <T> Flux<T> run(
      Session session,
      boolean ownTransaction,
      Function<ArrowStream, ? extends Publisher<T>> scope) {
    var holding = new AtomicBoolean();
    var held = new AtomicReference<@Nullable T>();
    Mono<T> last = Mono.fromSupplier(held::get);
    return FirstSignal.<RecordBatch, T>switchOn(
            session.read(this, () -> holding.set(ownTransaction)),
            (first, all) -> {
              RecordBatch header = first.get();
              return header == null
                  ? all.thenMany(Flux.empty())
                  : scope.apply(
                      ArrowStream.of(
                          header.schema(),
                          all.skip(1).doOnCancel(() -> holding.set(ownTransaction))));
            })
        .mapNotNull(value -> holding.get() ? held.getAndSet(value) : value)
        .onErrorResume(
            failure ->
                (Statements.onlyReads(sql) ? last : Mono.<T>empty())
                    .concatWith(Mono.error(failure)))
        .concatWith(session.end(true).then(last));
  }
}
