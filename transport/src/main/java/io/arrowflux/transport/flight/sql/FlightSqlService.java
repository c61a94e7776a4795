package io.arrowflux.transport.flight.sql;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.Schema;
import io.arrowflux.sql.SqlDescription;
import io.arrowflux.transport.ArrowSource;
import io.arrowflux.transport.flight.FlightException;
import io.arrowflux.transport.flight.FlightStatus;
import io.arrowflux.transport.flight.IngestTarget;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * What a Flight SQL server offers. Override only what you have; the rest answers UNIMPLEMENTED, or
 * with empty lists.
 *
 * <pre>{@code
 * ArrowFlight.server(http).serve(FlightSql.of(service)).bindNow();
 * }</pre>
 *
 * <p>Methods run on an event loop, and must not block. To tell the caller why a call fails, fail
 * with {@link FlightStatus#because}.
 */
public interface FlightSqlService {
  /** A transaction of the service's own. Later calls find it in {@link SqlCall#transaction}. */
  interface Transaction {
    /** Called once. A transaction whose client has gone is rolled back. */
    Mono<Void> end(boolean commit);
  }

  /**
   * Answers {@code select * from name}, with a list of columns or a limit too, and lists the
   * tables.
   */
  static FlightSqlService ofTables(Map<String, ArrowStream> tables) {
    return new NamedStreams(Map.copyOf(tables));
  }

  /** Answers each query without parameters by a function. */
  static FlightSqlService ofQueries(BiFunction<SqlCall, String, ArrowSource> answer) {
    return new FlightSqlService() {
      @Override
      public ArrowSource query(SqlCall call, String sql, @Nullable RecordBatch parameters) {
        if (parameters != null) {
          throw FlightStatus.UNIMPLEMENTED.because("this server takes no parameters");
        }
        return answer.apply(call, sql);
      }
    };
  }

  /**
   * A query's result, which is opened once.
   *
   * @param parameters a column for each marker, or null if none were bound
   */
  default ArrowSource query(SqlCall call, String sql, @Nullable RecordBatch parameters) {
    throw notOffered("queries");
  }

  /**
   * Runs a statement, and emits how many rows it changed, or -1 if that is not known.
   *
   * @param parameters a row for each run, or null to run it once without
   */
  default Mono<Long> update(SqlCall call, String sql, @Nullable ArrowStream parameters) {
    return Mono.error(notOffered("updates"));
  }

  /**
   * A statement's columns and parameters, without running it. JDBC clients need this to bind
   * parameters. If it is empty, a query is opened as it is prepared, and that is its first run.
   */
  default Mono<SqlDescription> describe(SqlCall call, String sql) {
    return Mono.empty();
  }

  /** Loads a stream into a table, and emits how many rows there were. */
  default Mono<Long> ingest(SqlCall call, IngestTarget target, ArrowStream rows) {
    return Mono.error(notOffered("bulk ingest"));
  }

  /** Begins a transaction. Clients are told that there are transactions if this is overridden. */
  default Mono<Transaction> begin(SqlCall call) {
    return Mono.error(notOffered("transactions"));
  }

  /** Whether a client may set this option of its session. See {@link SqlCall#sessionOptions}. */
  default boolean takesSessionOption(String name, Object value) {
    return name.equals("catalog") || name.equals("schema");
  }

  /** All tables that the caller may see, in any order. The client's filters are applied for you. */
  default Flux<SqlTable> tables(SqlCall call) {
    return Flux.empty();
  }

  /** The schemas, each as a table without a name. By default, those that have tables. */
  default Flux<SqlTable> schemas(SqlCall call) {
    return tables(call);
  }

  /** A table's columns; empty if they are not known. */
  default Mono<Schema> columns(SqlCall call, SqlTable table) {
    return Mono.empty();
  }

  /** The columns of a table's primary key, in their order. */
  default Flux<String> primaryKey(SqlCall call, SqlTable table) {
    return Flux.empty();
  }

  /** The foreign keys from one table, to one table, or both. Null stands for any. */
  default Flux<ForeignKey> foreignKeys(
      SqlCall call, @Nullable SqlTable from, @Nullable SqlTable to) {
    return Flux.empty();
  }

  /**
   * Facts about the server in place of the defaults, by the numbers of Flight SQL's {@code
   * SqlInfo}. A value is a String, Boolean, Long, Integer (for a bitmask or a choice) or List of
   * Strings.
   */
  default Mono<Map<Integer, Object>> info(SqlCall call) {
    return Mono.just(Map.of());
  }

  private static FlightException notOffered(String what) {
    return FlightStatus.UNIMPLEMENTED.because("this server does not offer " + what);
  }
}
