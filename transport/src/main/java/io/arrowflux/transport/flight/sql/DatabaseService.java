package io.arrowflux.transport.flight.sql;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.jdbc.ArrowJdbc;
import io.arrowflux.schema.Schema;
import io.arrowflux.sql.InsertOptions;
import io.arrowflux.sql.SqlDescription;
import io.arrowflux.sql.session.Statements;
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
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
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
  private static final long MOST_RETURNED_BYTES = 4 << 20;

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
    requireAllowed(sql);
    Object[] bound = parameters == null ? new Object[0] : new Object[] {parameters};
    if (Statements.startsAsQuery(sql)) {
      return out -> using(call, connection -> ArrowJdbc.query(connection, sql, bound).open(out));
    }
    // A change is finished first, since its client may never fetch the rows that it returns.
    return out ->
        writing(
                call,
                connection -> ArrowJdbc.query(connection, sql, bound).open(DatabaseService::whole))
            .flatMapMany(out);
  }

  @Override
  public Mono<Long> update(SqlCall call, String sql, @Nullable ArrowStream parameters) {
    requireAllowed(sql);
    return writing(call, connection -> ArrowJdbc.update(connection, sql, parameters));
  }

  @Override
  public Mono<SqlDescription> describe(SqlCall call, String sql) {
    requireAllowed(sql);
    return using(call, connection -> ArrowJdbc.describe(connection, sql)).single();
  }

  @Override
  public Mono<Long> ingest(SqlCall call, IngestTarget target, ArrowStream rows) {
    if (target.table().contains(".")) {
      throw FlightStatus.INVALID_ARGUMENT.because(
          "a table's name takes no dot; name its schema apart");
    }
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

  /**
   * Maps an error to a status for the client. A failure to connect may name hosts and accounts, so
   * its text is not sent.
   */
  static Throwable explained(Throwable error) {
    if (error instanceof ArrowException fault
        && (fault.kind() == ArrowException.Kind.MISMATCH
            || fault.kind() == ArrowException.Kind.UNSUPPORTED)) {
      return FlightStatus.INVALID_ARGUMENT.because(
          String.valueOf(fault.getMessage()).replaceAll(",? or [^,;]*withType\\(.*?\\)", ""));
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
    // A connection that is lost, refused or ended by the database is no fault of the client's.
    return state.matches("(08(?!P01)|28|57P).*")
        ? error
        : status.because(String.valueOf(failure.getMessage()));
  }

  private static Mono<ArrowStream> whole(ArrowStream result) {
    var bytes = new AtomicLong();
    return result
        .batches()
        .doOnNext(
            batch -> {
              if (bytes.addAndGet(batch.byteSize()) > MOST_RETURNED_BYTES) {
                throw FlightStatus.RESOURCE_EXHAUSTED.because(
                    "a statement that is no query may return at most 4 MiB, so it was undone");
              }
            })
        .collectList()
        .map(batches -> ArrowStream.of(result.schema(), Flux.fromIterable(batches)));
  }

  private <T> Mono<T> asking(SqlCall call, DatabaseLease.Work<T> work) {
    return using(call, connection -> DatabaseLease.blocking(connection, work)).single();
  }

  private <T> Mono<T> writing(SqlCall call, Function<Connection, Publisher<T>> work) {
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
   * The database itself refuses writes. These checks only keep a client from ending this service's
   * transaction or making it writable.
   */
  private void requireAllowed(String sql) {
    if (readOnly && Statements.mayBeSeveral(sql)) {
      throw FlightStatus.INVALID_ARGUMENT.because(
          "a read-only server takes one statement at a time; pass text with a semicolon as a parameter");
    } else if (readOnly && !Statements.startsAsQuery(sql)) {
      throw FlightStatus.PERMISSION_DENIED.because(
          "this server is read-only, and the statement is no query");
    } else if (Statements.controlsTransaction(sql)) {
      throw FlightStatus.INVALID_ARGUMENT.because(
          "each call has a connection of its own, so use Flight SQL's transactions in place of this statement");
    }
  }
}
