package io.arrowflux.transport.flight.sql;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.jdbc.ArrowJdbc;
import io.arrowflux.schema.Schema;
import io.arrowflux.sql.InsertOptions;
import io.arrowflux.sql.SqlDescription;
import io.arrowflux.transport.ArrowSource;
import io.arrowflux.transport.flight.FlightStatus;
import io.arrowflux.transport.flight.IngestTarget;
import io.arrowflux.transport.signal.QuietSubscriber;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Offers a JDBC database over Flight SQL. Each call takes a connection, and a transaction keeps
 * one. The database's own messages reach the client.
 *
 * <pre>{@code
 * ArrowFlight.server(http).serve(FlightSql.of(DatabaseService.readOnly(dataSource))).bindNow();
 * }</pre>
 *
 * <p>Clients can do all that the connection's account can read, such as files in some databases. So
 * give it no more rights than they should have.
 */
@SuppressWarnings("exports") // java.sql is optional, so those who use this class require it
public final class DatabaseService implements FlightSqlService {
  /** What may hide a semicolon in one database and not in another. */
  private static final Pattern AMBIGUOUS = Pattern.compile("[\\\\$#`\\[]|--|/\\*|//");

  private static final Pattern QUOTED = Pattern.compile("'[^']*+'|\"[^\"]*+\"");

  private final Callable<Connection> connector;
  private final boolean readOnly;

  private DatabaseService(Callable<Connection> connector, boolean readOnly) {
    this.connector = connector;
    this.readOnly = readOnly;
  }

  /**
   * Runs each statement in a read-only transaction of the database's, which is then rolled back.
   */
  public static DatabaseService readOnly(DataSource source) {
    return of(source::getConnection, false);
  }

  /** Also offers updates, bulk ingest and transactions. */
  public static DatabaseService writable(DataSource source) {
    return of(source::getConnection, true);
  }

  /** For connections that come from elsewhere. Each is closed after use. */
  public static DatabaseService of(Callable<Connection> connector, boolean writable) {
    return new DatabaseService(connector, !writable);
  }

  @Override
  public ArrowSource query(SqlCall call, String sql, @Nullable RecordBatch parameters) {
    Object[] bound = parameters == null ? new Object[0] : new Object[] {parameters};
    return out ->
        using(
            call,
            connection ->
                (readOnly ? requireOneQuery(connection, sql) : Mono.empty())
                    .thenMany(ArrowJdbc.query(connection, sql, bound).open(out)));
  }

  @Override
  public Mono<Long> update(SqlCall call, String sql, @Nullable ArrowStream parameters) {
    return writing(call, connection -> ArrowJdbc.update(connection, sql, parameters));
  }

  @Override
  public Mono<SqlDescription> describe(SqlCall call, String sql) {
    return using(call, connection -> ArrowJdbc.describe(connection, sql)).single();
  }

  @Override
  public Mono<Long> ingest(SqlCall call, IngestTarget target, ArrowStream rows) {
    if (target.ifExists() == IngestTarget.IfExists.REPLACE
        && call.transaction().isEmpty()
        && !readOnly) {
      return Mono.usingWhen(
          begin(call),
          own ->
              ingest(
                      new SqlCall(call.flight(), Optional.of(own), call.sessionOptions()),
                      target,
                      rows)
                  .delayUntil(count -> own.end(true)),
          own -> own.end(false));
    }
    String name =
        Stream.of(target.schema(), target.table())
            .filter(part -> part != null && !part.isEmpty())
            .collect(Collectors.joining("."));
    InsertOptions options =
        InsertOptions.defaults()
            .withCreate(target.create() || target.ifExists() == IngestTarget.IfExists.REPLACE);
    return writing(
        call,
        connection ->
            DatabaseLease.blocking(connection, on -> DatabaseCatalog.makeWay(on, target))
                .then(ArrowJdbc.insert(connection, name, rows, options)));
  }

  @Override
  public Mono<Transaction> begin(SqlCall call) {
    return Mono.defer(
        () -> {
          requireWritable();
          var lease = new DatabaseLease();
          return lease
              .connect(connector, call, false, true)
              .onErrorResume(
                  error -> lease.end(false).onErrorComplete().then(Mono.error(explained(error))))
              .doOnCancel(() -> QuietSubscriber.start(lease.end(false)))
              .cast(Transaction.class);
        });
  }

  @Override
  public Flux<SqlTable> tables(SqlCall call) {
    return asking(call, DatabaseCatalog::tables).flatMapIterable(all -> all);
  }

  @Override
  public Flux<SqlTable> schemas(SqlCall call) {
    return asking(call, DatabaseCatalog::schemas).flatMapIterable(all -> all);
  }

  /** A table that the account may list and not read has no columns. */
  @Override
  public Mono<Schema> columns(SqlCall call, SqlTable table) {
    return using(
            call,
            connection ->
                DatabaseLease.blocking(connection, on -> DatabaseCatalog.quoted(on, table))
                    .flatMap(name -> ArrowJdbc.describe(connection, "SELECT * FROM " + name))
                    .map(SqlDescription::result)
                    .onErrorComplete())
        .singleOrEmpty();
  }

  @Override
  public Flux<String> primaryKey(SqlCall call, SqlTable table) {
    return asking(call, on -> DatabaseCatalog.primaryKey(on, table)).flatMapIterable(all -> all);
  }

  @Override
  public Flux<ForeignKey> foreignKeys(
      SqlCall call, @Nullable SqlTable from, @Nullable SqlTable to) {
    return asking(call, on -> DatabaseCatalog.foreignKeys(on, from, to))
        .flatMapIterable(all -> all);
  }

  @Override
  public Mono<Map<Integer, Object>> info(SqlCall call) {
    return asking(call, on -> DatabaseCatalog.info(on.getMetaData(), readOnly));
  }

  /** A failure to connect may name hosts and accounts, so it stays here. */
  static Throwable explained(Throwable error) {
    if (error instanceof ArrowException fault
        && (fault.kind() == ArrowException.Kind.MISMATCH
            || fault.kind() == ArrowException.Kind.UNSUPPORTED)) {
      return FlightStatus.INVALID_ARGUMENT.because(String.valueOf(fault.getMessage()));
    }
    if (!(error instanceof SQLException failure)) {
      return error;
    }
    String state = Objects.requireNonNullElse(failure.getSQLState(), "");
    FlightStatus status =
        state.matches("25006|42501")
            ? FlightStatus.PERMISSION_DENIED
            : state.startsWith("23")
                ? FlightStatus.FAILED_PRECONDITION
                : state.startsWith("40") ? FlightStatus.ABORTED : FlightStatus.INVALID_ARGUMENT;
    return state.matches("(08|28).*")
        ? error
        : status.because(String.valueOf(failure.getMessage()));
  }

  private <T> Mono<T> asking(SqlCall call, DatabaseLease.Work<T> work) {
    return using(call, connection -> DatabaseLease.blocking(connection, work)).single();
  }

  private Mono<Long> writing(SqlCall call, Function<Connection, Publisher<Long>> work) {
    requireWritable();
    return using(call, work)
        .single()
        .doOnCancel(() -> call.transaction().ifPresent(own -> ((DatabaseLease) own).fail()));
  }

  private <T> Flux<T> using(SqlCall call, Function<Connection, Publisher<T>> work) {
    if (call.transaction().orElse(null) instanceof DatabaseLease open) {
      return open.use(work).onErrorMap(DatabaseService::explained);
    }
    return Flux.usingWhen(
        Mono.fromSupplier(DatabaseLease::new),
        lease ->
            lease
                .connect(connector, call, readOnly, false)
                .flatMapMany(ready -> ready.use(work).onErrorMap(DatabaseService::explained)),
        lease -> lease.end(false).onErrorComplete());
  }

  private void requireWritable() {
    if (readOnly) {
      throw FlightStatus.PERMISSION_DENIED.because("this server is read-only");
    }
  }

  /**
   * The database refuses the writing. These two checks only keep a client from ending the read-only
   * transaction first, by a second statement or by one that is no query.
   */
  private static Mono<Void> requireOneQuery(Connection connection, String sql) {
    String text = sql.stripTrailing().replaceFirst(";$", "");
    if (text.contains(";")
        && (AMBIGUOUS.matcher(text).find() || QUOTED.matcher(text).replaceAll("").contains(";"))) {
      return Mono.error(
          FlightStatus.INVALID_ARGUMENT.because(
              "a read-only server takes one statement at a time; pass text with a semicolon as a parameter"));
    }
    return ArrowJdbc.describe(connection, sql)
        .filter(description -> description.result().fields().isEmpty())
        .flatMap(
            none ->
                Mono.error(
                    FlightStatus.PERMISSION_DENIED.because(
                        "this server is read-only, and the statement gives no rows")));
  }
}
