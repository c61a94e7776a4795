package io.arrowflux.r2dbc;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.flux.LateCancel;
import io.arrowflux.schema.Schema;
import io.arrowflux.sql.dialect.Dialect;
import io.arrowflux.sql.dialect.MySql;
import io.arrowflux.sql.dialect.PostgreSql;
import io.arrowflux.sql.dialect.Standard;
import io.arrowflux.sql.dialect.TableColumn;
import io.arrowflux.sql.session.Query;
import io.arrowflux.sql.session.Session;
import io.arrowflux.sql.session.Statements;
import io.arrowflux.sql.session.Vendor;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.ConnectionFactory;
import io.r2dbc.spi.R2dbcException;
import io.r2dbc.spi.Result;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/** An R2DBC connection for one query or insert. */
final class R2dbcSession implements Session {
  private static final boolean HAS_SPRING =
      Vendor.isPresent("org.springframework.r2dbc.connection.ConnectionFactoryUtils");

  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);

  /**
   * The callers' connections with a result that is waiting for demand, and when each began to wait.
   */
  private static final Map<Connection, Long> PAUSED =
      Collections.synchronizedMap(new WeakHashMap<>());

  /**
   * Until its rollback is answered, a caller's connection seems to be in the caller's transaction.
   */
  private static final Map<Connection, Mono<Void>> ROLLING_BACK = new ConcurrentHashMap<>();

  private final Mono<Connection> callers;
  private final @Nullable ConnectionFactory factory;
  private final List<String> lastStatements = new CopyOnWriteArrayList<>();
  private final Calls calls = new Calls(this::isOnKnownServer);

  /** Whether a statement has been sent, and has not ended. */
  private volatile boolean running;

  private volatile boolean emitting;
  private volatile boolean hasEmitted;
  private volatile boolean onlyReads;
  private volatile boolean owned;
  private volatile boolean inCallersTransaction;
  private volatile boolean ownsTransaction;
  private volatile ContextView context = Context.empty();
  private volatile @Nullable R2dbcDriver driver;
  private volatile @Nullable Dialect dialect;
  private @Nullable Mono<Void> ending;

  private R2dbcSession(Mono<Connection> callers, @Nullable ConnectionFactory factory) {
    this.callers = callers;
    this.factory = factory;
  }

  static R2dbcSession of(Connection connection) {
    return new R2dbcSession(Mono.just(connection), null);
  }

  static R2dbcSession of(ConnectionFactory factory) {
    return new R2dbcSession(
        HAS_SPRING ? SpringR2dbc.connectionOfTransaction(factory) : Mono.empty(), factory);
  }

  /**
   * Cached, so that no cancel reaches the factory. A pool would take the connection back at once,
   * and lend it to another while it is still in our transaction.
   */
  @Override
  public Mono<Dialect> connect() {
    Mono<Connection> own =
        Mono.defer(() -> Mono.<Connection>from(Objects.requireNonNull(factory).create()))
            .doOnNext(made -> owned = true);
    return callers
        .flatMap(given -> ROLLING_BACK.getOrDefault(given, Mono.empty()).thenReturn(given))
        .switchIfEmpty(own)
        .filterWhen(
            made ->
                keep(made)
                    ? Mono.just(true)
                    : owned ? Mono.from(made.close()).thenReturn(false) : Mono.just(false))
        .cache()
        .flatMap(made -> Dialect.of(driver().product(), this))
        .doOnNext(found -> dialect = found)
        .contextWrite(
            subscribers -> {
              context = subscribers;
              return subscribers;
            });
  }

  @Override
  public boolean isInCallersTransaction() {
    return inCallersTransaction;
  }

  @Override
  public Mono<Boolean> begin(Purpose purpose) {
    onlyReads = purpose == Purpose.READ;
    Connection connection = driver().connection();
    ownsTransaction = !inCallersTransaction && (!onlyReads || !connection.isAutoCommit());
    return ownsTransaction
        ? calls.whole(Mono.defer(() -> Mono.from(connection.beginTransaction()))).thenReturn(true)
        : Mono.just(false);
  }

  /** With a fetch size, a cancelled query stops instead of being read to its end. */
  @Override
  public Flux<RecordBatch> read(Query query, Runnable beforeLast) {
    var cursor = new R2dbcCursor(query, dialect());
    List<@Nullable Object> parameters =
        query.parameters().stream()
            .map(value -> value == null ? null : dialect().queryParameter(value))
            .toList();
    Flux<RecordBatch> result =
        Flux.defer(
            () ->
                cursor.read(
                    driver().statement(query.sql(), parameters).fetchSize(query.maxRows()),
                    () -> {
                      running = false;
                      beforeLast.run();
                    }));
    // MySQL's driver can hang if a statement is cancelled as it starts, and PostgreSQL's logs the
    // error that our own stopping causes.
    return calls
        .streamed(isOnKnownServer() ? LateCancel.of(watched(result)) : watched(result))
        .doOnNext(
            batch -> {
              hasEmitted = true;
              if (running && !owned) {
                PAUSED.put(driver().connection(), System.nanoTime());
              }
            })
        .doOnRequest(more -> unpause())
        .doFinally(signal -> unpause())
        .switchIfEmpty(
            calls
                .whole(Mono.defer(() -> columnsOfNothing(cursor, query.sql(), parameters)))
                .defaultIfEmpty(RecordBatch.of(Schema.of())))
        .concatMapDelayError(
            batch ->
                Mono.just(batch)
                    .hide()
                    .doOnNext(any -> emitting = true)
                    .doAfterTerminate(() -> emitting = false),
            false,
            0);
  }

  @Override
  public Flux<List<String>> ask(String sql, String... parameters) {
    Flux<List<String>> lines =
        Flux.defer(
            () -> {
              var index = new AtomicInteger();
              String marked =
                  parameters.length == 0
                      ? sql
                      : Pattern.compile("\\?")
                          .matcher(sql)
                          .replaceAll(
                              mark -> Matcher.quoteReplacement(marker(index.getAndIncrement())));
              return Flux.from(
                      driver()
                          .statement(marked, Arrays.<Object>asList((Object[]) parameters))
                          .execute())
                  .concatMap(
                      result ->
                          result.map(
                              (row, columns) ->
                                  IntStream.range(0, columns.getColumnMetadatas().size())
                                      .mapToObj(i -> textOf(row.get(i)))
                                      .toList()));
            });
    return whole(lines.collectList()).flatMapIterable(all -> all);
  }

  @Override
  public Mono<Void> run(String sql, @Nullable String undo) {
    return whole(
        driver()
            .run(sql)
            .doOnSuccess(
                done -> {
                  if (undo != null) {
                    lastStatements.add(undo);
                  }
                }));
  }

  @Override
  public Flux<TableColumn> describe(@Nullable String schema, String table) {
    String sql =
        """
        SELECT table_schema, table_name, column_name, data_type,
          COALESCE(character_maximum_length, numeric_precision, 0), COALESCE(numeric_scale, datetime_precision, 0)
        FROM information_schema.columns WHERE lower(table_name) = lower(?) ORDER BY ordinal_position
        """;
    return ask(sql, table)
        .filter(line -> schema == null || schema.equalsIgnoreCase(line.get(0)))
        .map(
            line ->
                new TableColumn(
                    line.subList(0, 2),
                    line.get(2),
                    Standard.catalogType(
                        line.get(3), Integer.parseInt(line.get(4)), Integer.parseInt(line.get(5))),
                    false));
  }

  @Override
  public String marker(int index) {
    return driver().marker(index);
  }

  /** Where a driver sends a batch's statements one by one anyway, a cancel can come between. */
  @Override
  public Mono<Void> execute(String sql, Supplier<List<List<@Nullable Object>>> bindings) {
    return Flux.defer(() -> Flux.fromIterable(bindings.get()))
        .buffer(isOnKnownServer() ? 1 : Integer.MAX_VALUE)
        .concatMap(
            some ->
                whole(
                    Flux.defer(() -> driver().batch(sql, some).execute())
                        .concatMap(Result::getRowsUpdated)
                        .then()))
        .then();
  }

  @Override
  public @Nullable BiFunction<String, ByteBuffer, Mono<Void>> copying() {
    return driver().canCopy() ? (sql, data) -> whole(driver().copy(sql, data)) : null;
  }

  /** Cached, so that ending runs to completion even if its subscriber cancels. */
  @Override
  public Mono<Void> end(boolean commit) {
    return Mono.defer(
        () -> {
          synchronized (this) {
            if (ending != null) {
              return ending.onErrorComplete();
            }
            ending = driver == null ? Mono.empty() : Mono.defer(() -> release(commit)).cache();
            return ending;
          }
        });
  }

  /** Spring's transaction must not give the connection away before the clean-up is done. */
  @Override
  public void cancel() {
    var ended = new AtomicBoolean();
    end(false).doOnTerminate(() -> ended.set(true)).subscribe();
    if (HAS_SPRING && !owned && (factory != null || inCallersTransaction) && !ended.get()) {
      SpringR2dbc.beforeTransactionEnds(context, end(false));
    }
  }

  private synchronized boolean keep(Connection made) {
    if (ending == null) {
      driver = new R2dbcDriver(made);
      inCallersTransaction = !owned && !made.isAutoCommit();
    }
    return ending == null;
  }

  private Mono<Void> release(boolean commit) {
    Connection connection = driver().connection();
    // On the caller's connection, a needless cancel could hit the caller's next statement. In
    // PostgreSQL it also aborts the caller's transaction, so there a fetch is left to finish.
    boolean spared = inCallersTransaction && dialect instanceof PostgreSql && hasEmitted;
    boolean mayStop = (!commit || onlyReads) && (owned || !emitting) && !spared;
    Mono<Void> stop =
        Mono.defer(() -> running && mayStop ? stopStatement().onErrorComplete() : Mono.empty());
    // The caller may use its connection as soon as it has cancelled, so there the rollback is
    // queued first. It is plain SQL, since a driver skips its own while BEGIN is unanswered.
    boolean atOnce = !commit && factory == null && isOnKnownServer();
    Mono<Void> stopped =
        calls.close(atOnce ? Mono.whenDelayError(undo(driver().run("ROLLBACK")), stop) : stop);
    Mono<Void> rollBack =
        atOnce ? runLast() : undo(Mono.defer(() -> Mono.from(connection.rollbackTransaction())));
    Mono<Void> finished =
        commit
            ? Mono.defer(
                    () ->
                        ownsTransaction ? Mono.from(connection.commitTransaction()) : Mono.empty())
                .onErrorResume(failure -> rollBack.onErrorComplete().then(Mono.error(failure)))
                .then(runLast())
            : rollBack;
    if (atOnce && ownsTransaction) {
      ROLLING_BACK.put(connection, end(false));
    }
    Mono<Void> close =
        Mono.defer(
            () -> {
              if (atOnce && ownsTransaction) {
                ROLLING_BACK.remove(connection);
              }
              return owned ? Mono.from(connection.close()) : Mono.empty();
            });
    return stopped
        .then(finished)
        .onErrorResume(failure -> close.onErrorComplete().then(Mono.error(failure)))
        .then(close);
  }

  private Mono<Void> undo(Mono<Void> rollBack) {
    return Mono.whenDelayError(
        Mono.defer(() -> ownsTransaction ? rollBack : Mono.empty()), runLast());
  }

  private Mono<Void> stopStatement() {
    if (dialect instanceof MySql mySql && factory != null) {
      return Stopping.onMySql(driver(), mySql, factory).contextWrite(context);
    }
    return dialect instanceof PostgreSql ? Stopping.onPostgreSql(driver()) : Mono.empty();
  }

  private boolean isOnKnownServer() {
    return dialect instanceof PostgreSql || dialect instanceof MySql;
  }

  private Mono<Void> runLast() {
    return Flux.fromIterable(lastStatements)
        .filter(lastStatements::remove)
        .concatMap(driver()::run)
        .then();
  }

  private void unpause() {
    if (hasEmitted) {
      PAUSED.remove(driver().connection());
    }
  }

  /**
   * Fails a statement that is queued behind a result which nobody is reading. That result's
   * subscriber may be waiting for this statement, which would be a deadlock.
   */
  private <T> Flux<T> unlessStuck(Flux<T> statement) {
    if (owned) {
      return statement;
    }
    Flux<T> stuck =
        Flux.interval(Duration.ofSeconds(1))
            .mapNotNull(tick -> PAUSED.get(driver().connection()))
            .filter(since -> System.nanoTime() - since > LONGEST_PAUSE.toNanos())
            .doOnNext(since -> running = false) // the statement never began
            .concatMap(
                since ->
                    Mono.error(
                        ArrowException.Kind.UNSUPPORTED.because(
                            "this connection is busy with a result that is not being read; read that to its end first, or use a second connection")));
    return Flux.firstWithSignal(statement, stuck);
  }

  /**
   * Finds the columns of a query that gave no rows. It joins the query to one row by a condition
   * that never holds, which gives one row of nulls.
   */
  private Mono<RecordBatch> columnsOfNothing(
      R2dbcCursor cursor, String sql, List<@Nullable Object> parameters) {
    if (!Statements.onlyReads(sql.replaceFirst("(?i)\\bfor (no key )?update\\b", ""))) {
      return Mono.empty();
    }
    String probe =
        "SELECT q.* FROM (SELECT 1 AS one) d LEFT JOIN ("
            + sql.replaceFirst("[\\s;]+$", "")
            + "\n) q ON 1 = 0";
    Mono<RecordBatch> header =
        Mono.defer(() -> cursor.headerOf(driver().statement(probe, parameters)));
    Connection connection = driver().connection();
    if (dialect instanceof PostgreSql
        && !connection.isAutoCommit()) { // a failure would abort the transaction
      header =
          driver()
              .run("SAVEPOINT arrowflux")
              .then(header)
              .onErrorResume(
                  R2dbcException.class,
                  refused -> driver().run("ROLLBACK TO SAVEPOINT arrowflux").then(Mono.empty()))
              .singleOptional()
              .flatMap(
                  found ->
                      driver().run("RELEASE SAVEPOINT arrowflux").then(Mono.justOrEmpty(found)));
    }
    return header.onErrorComplete(R2dbcException.class);
  }

  private <T> Mono<T> whole(Mono<T> statement) {
    return calls.whole(watched(statement.flux()).singleOrEmpty());
  }

  /**
   * Tracks whether a statement is running. Only the driver's own errors end it: after an error in
   * our code, the database may still be sending rows.
   */
  private <T> Flux<T> watched(Flux<T> statement) {
    return unlessStuck(statement)
        .doOnSubscribe(any -> running = true)
        .doOnComplete(() -> running = false)
        .doOnError(R2dbcException.class, ended -> running = false);
  }

  private static String textOf(@Nullable Object value) {
    return value instanceof ByteBuffer bytes
        ? StandardCharsets.UTF_8.decode(bytes).toString()
        : Objects.toString(value, "");
  }

  private R2dbcDriver driver() {
    return Objects.requireNonNull(driver);
  }

  private Dialect dialect() {
    return Objects.requireNonNull(dialect);
  }
}
