package io.arrowflux.sql;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.jdbc.ArrowJdbc;
import io.arrowflux.r2dbc.ArrowR2dbc;
import io.arrowflux.testing.Streams;
import io.r2dbc.spi.ConnectionFactories;
import io.r2dbc.spi.ConnectionFactory;
import io.r2dbc.spi.ConnectionFactoryMetadata;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.sql.DataSource;
import reactor.core.publisher.Mono;

/** A fresh database behind one driver. PostgreSQL is the one that PGPORT names, on loopback. */
abstract class Db implements AutoCloseable {
  private static final AtomicInteger NAMES = new AtomicInteger();

  final String product;

  /** The connections that queries have taken and not closed. */
  final AtomicInteger open = new AtomicInteger();

  /** For setting up, whichever driver is tested. */
  final Connection admin;

  private Db(String product, Connection admin) {
    this.product = product;
    this.admin = admin;
  }

  static Stream<Db> all() throws SQLException {
    return Stream.concat(
        jdbc(),
        System.getenv("PGPORT") == null
            ? Stream.of(h2Reactive())
            : Stream.of(h2Reactive(), postgresqlReactive()));
  }

  static Stream<Db> jdbc() throws SQLException {
    Stream<Db> embedded =
        Stream.of(
            new Jdbc("h2", "jdbc:h2:mem:db" + NAMES.incrementAndGet()),
            new Jdbc(
                "duckdb",
                "jdbc:duckdb::memory:db" + NAMES.incrementAndGet() + ";jdbc_stream_results=true"));
    return System.getenv("PGPORT") == null
        ? embedded
        : Stream.concat(embedded, Stream.of(postgresql()));
  }

  static Db postgresql() throws SQLException {
    return new Jdbc("postgresql", "jdbc:" + newPostgresql() + "?user=" + System.getenv("PGUSER"));
  }

  static Db postgresqlReactive() throws SQLException {
    String url = newPostgresql();
    String user = System.getenv("PGUSER");
    return new R2dbc(
        "postgresql",
        "jdbc:" + url + "?user=" + user,
        "r2dbc:" + url.replace("//", "//" + user + "@"));
  }

  private static Db h2Reactive() throws SQLException {
    String name = "db" + NAMES.incrementAndGet();
    return new R2dbc("h2", "jdbc:h2:mem:" + name, "r2dbc:h2:mem:///" + name);
  }

  private static String newPostgresql() throws SQLException {
    String server = "postgresql://127.0.0.1:" + System.getenv("PGPORT") + "/";
    String name = "db" + ProcessHandle.current().pid() + "_" + NAMES.incrementAndGet();
    try (Connection first =
            DriverManager.getConnection(
                "jdbc:" + server + "postgres", System.getenv("PGUSER"), "");
        Statement statement = first.createStatement()) {
      statement.execute("create database " + name);
    }
    return server + name;
  }

  abstract SqlQuery query(String sql, Object... parameters);

  /** Inserts in a transaction, which is then committed or rolled back. */
  abstract long insert(String table, ArrowStream stream, boolean commit) throws SQLException;

  /** A query of the numbers from 1, as the column "n". */
  String series(long count) {
    return switch (product) {
      case "h2" -> "select x as \"n\" from system_range(1, " + count + ")";
      case "duckdb" -> "select n from range(1, " + (count + 1) + ") t(n)";
      default -> "select generate_series(1, " + count + "::bigint) as n";
    };
  }

  boolean isReactive() {
    return this instanceof R2dbc;
  }

  void run(String sql) throws SQLException {
    try (Statement statement = admin.createStatement()) {
      statement.execute(sql);
    }
  }

  RecordBatch read(String sql, Object... parameters) {
    return RecordBatch.concat(Streams.all(query(sql, parameters).batches()));
  }

  @Override
  public void close() throws SQLException {
    admin.close();
  }

  @Override
  public String toString() {
    return product + " through " + getClass().getSimpleName();
  }

  /** Counts a connection until it is closed. */
  <C> C counted(Class<C> type, C connection) {
    open.incrementAndGet();
    return type.cast(
        Proxy.newProxyInstance(
            Db.class.getClassLoader(),
            new Class<?>[] {type},
            (self, method, arguments) -> {
              try {
                return method.invoke(connection, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              } finally {
                open.addAndGet(method.getName().equals("close") ? -1 : 0);
              }
            }));
  }

  private static final class Jdbc extends Db {
    private final DataSource source;

    Jdbc(String product, String url) throws SQLException {
      super(product, DriverManager.getConnection(url));
      source =
          (DataSource)
              Proxy.newProxyInstance(
                  Db.class.getClassLoader(),
                  new Class<?>[] {DataSource.class},
                  (self, method, arguments) ->
                      counted(Connection.class, DriverManager.getConnection(url)));
    }

    @Override
    SqlQuery query(String sql, Object... parameters) {
      return ArrowJdbc.query(source, sql.replace("$1", "?"), parameters);
    }

    @Override
    long insert(String table, ArrowStream stream, boolean commit) throws SQLException {
      try (Connection connection = source.getConnection()) {
        connection.setAutoCommit(false);
        long rows = ArrowJdbc.insert(connection, table, stream).block();
        if (commit) {
          connection.commit();
        } else {
          connection.rollback();
        }
        return rows;
      }
    }
  }

  private static final class R2dbc extends Db implements ConnectionFactory {
    private final ConnectionFactory driver;

    R2dbc(String product, String adminUrl, String url) throws SQLException {
      super(product, DriverManager.getConnection(adminUrl));
      driver = ConnectionFactories.get(url);
    }

    @Override
    public Mono<io.r2dbc.spi.Connection> create() {
      return Mono.from(driver.create()).map(made -> counted(io.r2dbc.spi.Connection.class, made));
    }

    @Override
    public ConnectionFactoryMetadata getMetadata() {
      return driver.getMetadata();
    }

    @Override
    SqlQuery query(String sql, Object... parameters) {
      return ArrowR2dbc.query(this, sql, parameters);
    }

    @Override
    long insert(String table, ArrowStream stream, boolean commit) {
      return Mono.usingWhen(
              create(),
              connection ->
                  Mono.from(connection.beginTransaction())
                      .then(ArrowR2dbc.insert(connection, table, stream))
                      .delayUntil(
                          rows ->
                              commit
                                  ? connection.commitTransaction()
                                  : connection.rollbackTransaction()),
              io.r2dbc.spi.Connection::close)
          .block();
    }
  }
}
