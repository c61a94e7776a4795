package io.arrowflux.sql;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.jdbc.ArrowJdbc;
import io.arrowflux.r2dbc.ArrowR2dbc;
import io.arrowflux.testing.Streams;
import io.r2dbc.spi.ConnectionFactories;
import io.r2dbc.spi.ConnectionFactory;
import io.r2dbc.spi.Wrapped;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.reactivestreams.Publisher;
import org.springframework.jdbc.datasource.AbstractDataSource;
import org.springframework.r2dbc.connection.DelegatingConnectionFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * A fresh database behind one driver. The servers are those that PGPORT, MYSQL_PORT and
 * MARIADB_PORT name, on loopback. Without them, only the embedded databases are tested.
 */
final class Db implements AutoCloseable {
  private static final AtomicInteger NAMES = new AtomicInteger();

  static {
    System.setProperty("derby.stream.error.file", "target/derby.log");
  }

  /** "postgresql", "mysql", "mariadb", "sqlite", "duckdb", "h2", "hsqldb" or "derby". */
  final String product;

  /** The connections that were taken from {@link #source} or {@link #factory}, and not closed. */
  final AtomicInteger open = new AtomicInteger();

  /** For setting up and for judging, whichever driver is tested. */
  final Connection admin;

  final DataSource source;

  /** Null where JDBC is tested. */
  final ConnectionFactory factory;

  private final String url;

  private Db(String product, String url, String reactiveUrl) throws SQLException {
    this.product = product;
    this.url = url;
    admin = connect();
    source =
        new AbstractDataSource() {
          @Override
          public Connection getConnection() throws SQLException {
            return counted(Connection.class, connect());
          }

          @Override
          public Connection getConnection(String user, String password) {
            throw new UnsupportedOperationException();
          }
        };
    ConnectionFactory driver = reactiveUrl == null ? null : ConnectionFactories.get(reactiveUrl);
    factory =
        driver == null
            ? null
            : new DelegatingConnectionFactory(driver) {
              @Override
              public Mono<io.r2dbc.spi.Connection> create() {
                return Mono.from(driver.create())
                    .map(made -> counted(io.r2dbc.spi.Connection.class, made));
              }
            };
  }

  static Stream<Db> all() {
    return Stream.concat(jdbc(), of("h2 postgresql mysql mariadb", true));
  }

  static Stream<Db> jdbc() {
    return of("h2 duckdb sqlite hsqldb derby postgresql mysql mariadb", false);
  }

  /** Those of the products that are there. */
  static Stream<Db> of(String products, boolean reactive) {
    String only = System.getProperty("db", ".*");
    return Stream.of(products.split(" "))
        .filter(
            product -> !product.isEmpty() && (product + (reactive ? "-r2dbc" : "")).matches(only))
        .filter(product -> !product.matches("postgresql|mysql|mariadb") || portOf(product) != null)
        .map(product -> create(product, reactive));
  }

  private static Db create(String product, boolean reactive) {
    String name = "db" + ProcessHandle.current().pid() + "_" + NAMES.incrementAndGet();
    try {
      return switch (product) {
        case "h2" ->
            new Db(product, "jdbc:h2:mem:" + name, reactive ? "r2dbc:h2:mem:///" + name : null);
        case "duckdb" ->
            new Db(product, "jdbc:duckdb::memory:" + name + ";jdbc_stream_results=true", null);
        case "sqlite" ->
            new Db(product, "jdbc:sqlite:target/" + name + ".sqlite?synchronous=off", null);
        case "hsqldb" -> new Db(product, "jdbc:hsqldb:mem:" + name + ";hsqldb.tx=mvcc", null);
        case "derby" -> new Db(product, "jdbc:derby:memory:" + name + ";create=true", null);
        default -> onServer(product, name, reactive);
      };
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  private static Db onServer(String product, String name, boolean reactive) throws SQLException {
    boolean postgresql = product.equals("postgresql");
    String user = postgresql ? System.getenv("PGUSER") : "root";
    String address = "127.0.0.1:" + portOf(product) + "/";
    String server = "jdbc:" + product + "://" + address;
    try (Connection first =
            DriverManager.getConnection(server + (postgresql ? "postgres" : ""), user, "");
        Statement statement = first.createStatement()) {
      statement.execute("create database " + name);
    }
    return new Db(
        product,
        server + name + "?user=" + user,
        reactive
            ? "r2dbc:" + (postgresql ? product : "mysql") + "://" + user + "@" + address + name
            : null);
  }

  private static String portOf(String product) {
    return System.getenv(
        product.equals("postgresql") ? "PGPORT" : product.toUpperCase(Locale.ROOT) + "_PORT");
  }

  Connection connect() throws SQLException {
    return DriverManager.getConnection(url);
  }

  /** Whether it is one of these products. */
  boolean is(String products) {
    return List.of(products.split(" ")).contains(product);
  }

  boolean isReactive() {
    return factory != null;
  }

  SqlQuery query(String sql, Object... parameters) {
    String marked = isReactive() && is("h2 postgresql") ? sql : sql.replace("$1", "?");
    return isReactive()
        ? ArrowR2dbc.query(factory, marked, parameters)
        : ArrowJdbc.query(source, marked, parameters);
  }

  RecordBatch read(String sql, Object... parameters) {
    return RecordBatch.concat(Streams.all(query(sql, parameters).batches()));
  }

  Mono<Long> insert(String table, ArrowStream stream, InsertOptions options) {
    return isReactive()
        ? ArrowR2dbc.insert(factory, table, stream, options)
        : ArrowJdbc.insert(source, table, stream, options);
  }

  long insert(String table, RecordBatch batch) {
    return insert(table, batch, InsertOptions.defaults());
  }

  long insert(String table, RecordBatch batch, InsertOptions options) {
    return insert(table, ArrowStream.of(batch.schema(), Flux.just(batch)), options)
        .block(Streams.PATIENCE);
  }

  /**
   * A query of the numbers from 1, as the column "n". It makes them as they are fetched, where it
   * can.
   */
  String series(long count) {
    String digits =
        "(select 0 d"
            + IntStream.range(1, 100)
                .mapToObj(n -> " union all select " + n)
                .collect(Collectors.joining())
            + ")";
    return switch (product) {
      case "h2" -> "select x as \"n\" from system_range(1, " + count + ")";
      case "duckdb" -> "select n from range(1, " + (count + 1) + ") t(n)";
      case "sqlite" ->
          "with recursive t(n) as (select 1 union all select n + 1 from t where n < "
              + count
              + ") select n from t";
      case "mariadb" -> "select cast(seq as signed) n from seq_1_to_" + count;
      case "mysql" ->
          count <= 10_000
              ? "select a.d * 100 + b.d + 1 n from %s a, %s b order by n limit %d"
                  .formatted(digits, digits, count)
              : "select a.d n from %s a, %s b, %s c, %s e"
                  .formatted(digits, digits, digits, digits);
      default -> "select generate_series(1, " + count + "::bigint) as n";
    };
  }

  void run(String... statements) throws SQLException {
    try (Statement statement = admin.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  /** The server's own text of a query's first column. */
  List<String> texts(String sql) throws SQLException {
    List<String> texts = new ArrayList<>();
    try (Statement statement = admin.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        texts.add(rows.getString(1));
      }
    }
    return texts;
  }

  long count(String table) throws SQLException {
    return Long.parseLong(texts("select count(*) from " + table).get(0));
  }

  void awaitClosed() throws InterruptedException {
    while (open.get() > 0) {
      Thread.sleep(5);
    }
  }

  @Override
  public void close() throws SQLException, IOException {
    admin.close();
    if (is("sqlite")) {
      Files.deleteIfExists(Path.of(url.replaceAll("jdbc:sqlite:|\\?.*", "")));
    }
  }

  @Override
  public String toString() {
    return product + (isReactive() ? " through R2DBC" : "");
  }

  /** Counts a connection until it is closed, and wraps it as a pool would. */
  private <C> C counted(Class<C> type, C connection) {
    open.incrementAndGet();
    return type.cast(
        Proxy.newProxyInstance(
            Db.class.getClassLoader(),
            type == Connection.class ? new Class<?>[] {type} : new Class<?>[] {type, Wrapped.class},
            (self, method, arguments) -> {
              if (method.getDeclaringClass() == Wrapped.class) {
                return arguments == null ? connection : null;
              }
              boolean closing = method.getName().equals("close");
              try {
                Object result = method.invoke(connection, arguments);
                return closing && result instanceof Publisher<?> closed
                    ? Mono.from(closed).doOnTerminate(open::decrementAndGet)
                    : result;
              } catch (InvocationTargetException e) {
                throw e.getCause();
              } finally {
                open.addAndGet(closing && type == Connection.class ? -1 : 0);
              }
            }));
  }
}
