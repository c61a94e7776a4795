package io.arrowflux.jdbc;

import io.arrowflux.column.CalendarInterval;
import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.sql.dialect.Dialect;
import io.arrowflux.sql.dialect.PostgreSql;
import io.arrowflux.sql.session.Query;
import io.arrowflux.sql.session.Statements;
import io.arrowflux.sql.session.Vendor;
import io.arrowflux.value.Misfit;
import io.arrowflux.value.Texts;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a connection's driver needs beyond JDBC.
 *
 * @param own the driver's own connection, within any pool's; null if it cannot be reached
 */
record Driver(Make make, Connection connection, @Nullable Object own) {
  enum Make {
    POSTGRESQL("PostgreSQL", "org.postgresql.PGConnection"),
    CONNECTOR_J("MySQL Connector", "com.mysql.cj.jdbc.JdbcConnection"),
    MARIADB("MariaDB", "org.mariadb.jdbc.Connection"),
    DUCKDB("DuckDB", "org.duckdb.DuckDBConnection"),
    DERBY("Apache Derby", ""),
    OTHER("", "");

    private final String nameStart;
    private final String connectionClass;

    Make(String nameStart, String connectionClass) {
      this.nameStart = nameStart;
      this.connectionClass = connectionClass;
    }
  }

  /** A statement for a query, and whether its rows come in MySQL's binary protocol. */
  record Prepared(Statement statement, boolean hasText, boolean binary) {}

  static Driver of(Connection connection) throws SQLException {
    DatabaseMetaData metadata = connection.getMetaData();
    String name = metadata.getDriverName();
    Make make =
        Stream.of(Make.values())
            .filter(each -> name.startsWith(each.nameStart))
            .findFirst()
            .orElseThrow();
    try {
      return new Driver(
          make,
          connection,
          connection.unwrap(
              Class.forName(make.connectionClass, false, metadata.getClass().getClassLoader())));
    } catch (ClassNotFoundException | SQLException hidden) {
      return new Driver(make, connection, null);
    }
  }

  boolean isMySql() {
    return make == Make.CONNECTOR_J || make == Make.MARIADB;
  }

  /**
   * Prepares a statement so that describing it does not run it. MySQL's drivers run a statement
   * that is prepared on the client in order to describe it, so it is prepared on the server.
   */
  PreparedStatement prepareToDescribe(String sql) throws Exception {
    if (make == Make.DUCKDB && Statements.mayBeSeveral(sql)) {
      throw ArrowException.Kind.UNSUPPORTED.because(
          "DuckDB runs all but the last statement as it prepares them; give one at a time, and pass text with a semicolon as a parameter");
    }
    return isMySql() && own != null ? onServer(own, sql, true) : connection.prepareStatement(sql);
  }

  private PreparedStatement onServer(Object mySql, String sql, boolean binary) throws Exception {
    return (PreparedStatement)
        (make == Make.CONNECTOR_J
            ? Vendor.call(Vendor.method(mySql, "serverPrepareStatement", String.class), mySql, sql)
            : Vendor.call(
                Vendor.method(
                    mySql,
                    "prepareInternal",
                    String.class,
                    int.class,
                    int.class,
                    int.class,
                    boolean.class),
                mySql,
                sql,
                Statement.NO_GENERATED_KEYS,
                ResultSet.TYPE_FORWARD_ONLY,
                ResultSet.CONCUR_READ_ONLY,
                binary));
  }

  /** Without parameters a statement is not prepared, so that {@code ?} can be an operator. */
  Prepared prepare(Query query) throws Exception {
    String sql = query.sql();
    if (isMySql() && own != null) {
      try {
        Statement binary = onServer(own, sql, Statements.onlyReads(sql));
        return new Prepared(binary, true, binary.getClass().getSimpleName().startsWith("Server"));
      } catch (SQLException cannotBePrepared) {
        // Fall back to the text protocol, where the query either works or fails with its own error.
      }
    }
    if (query.parameters().isEmpty()) {
      return new Prepared(connection.createStatement(), false, false);
    }
    PreparedStatement statement = connection.prepareStatement(sql);
    if (make == Make.POSTGRESQL && own != null) {
      // From a statement's fifth run on, the driver would fetch values in binary, and format their
      // text in the JVM's zone.
      Object plain =
          statement.unwrap(
              Class.forName("org.postgresql.PGStatement", false, own.getClass().getClassLoader()));
      Vendor.call(Vendor.method(plain, "setPrepareThreshold", int.class), plain, 0);
    }
    return new Prepared(statement, true, false);
  }

  /** Two of the drivers ignore {@code Statement.cancel} while rows are being fetched. */
  void cancel(@Nullable Statement statement) {
    try {
      if (own != null && (make == Make.POSTGRESQL || make == Make.MARIADB)) {
        Vendor.call(own, make == Make.POSTGRESQL ? "cancelQuery" : "cancelCurrentQuery");
      } else if (statement != null) {
        // Connector/J ignores a cancel once a prepared statement has begun to stream.
        Method executing =
            make == Make.CONNECTOR_J ? Vendor.method(statement, "getStatementExecuting") : null;
        if (executing != null && Vendor.call(executing, statement) instanceof AtomicBoolean flag) {
          flag.set(true);
        }
        statement.cancel();
      }
    } catch (Exception unable) {
      // If the cancel fails, the statement runs to its end, and the session waits for it.
    }
  }

  void copy(String sql, ByteBuffer data) throws Exception {
    Object copier = Vendor.call(Objects.requireNonNull(own), "getCopyAPI");
    Vendor.call(
        Vendor.method(copier, "copyIn", String.class, InputStream.class),
        copier,
        sql,
        new ByteArrayInputStream(data.array(), data.arrayOffset(), data.limit()));
  }

  /**
   * Binds the parameters that a dialect has made of Arrow values. For PostgreSQL they are untyped
   * text, which the server reads as the type that the statement expects there.
   */
  void bindAll(PreparedStatement statement, Dialect dialect, List<@Nullable Object> parameters)
      throws SQLException {
    int index = 1;
    for (Object value : parameters) {
      if (value instanceof Typed typed) {
        statement.setObject(index++, typed.forDriverOf(own == null ? connection : own));
      } else if (dialect instanceof PostgreSql) {
        statement.setObject(index++, value, Types.OTHER);
      } else {
        bind(statement, index++, value);
      }
    }
  }

  static List<@Nullable Object> parametersOf(Dialect dialect, RecordBatch batch, int row) {
    List<@Nullable Object> parameters = new ArrayList<>();
    for (Column column : batch.columns()) {
      Object value = column.get(row);
      try {
        Object bound =
            value == null
                ? null
                : dialect.parameter(batch.schema().field(parameters.size()), value);
        String type =
            value != null && dialect instanceof PostgreSql
                ? Typed.TYPES.get(value.getClass())
                : null;
        parameters.add(type == null ? bound : new Typed(type, String.valueOf(bound)));
      } catch (Misfit e) {
        throw ArrowException.Kind.MISMATCH.because(
            "parameter %d cannot be bound%s", parameters.size() + 1, e.suffix());
      }
    }
    return parameters;
  }

  void bind(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
    try {
      statement.setObject(index, value);
    } catch (SQLException e) {
      // The driver does not support java.time, so use the java.sql classes.
      if (value instanceof LocalDateTime time) {
        statement.setTimestamp(
            index, Timestamp.from(time.toInstant(ZoneOffset.UTC)), JdbcCells.utc());
      } else if (value instanceof LocalDate || value instanceof LocalTime) {
        statement.setString(index, Texts.print(value));
      } else {
        throw e;
      }
    }
  }

  /**
   * Runs the statement once for each row, without a JDBC batch. Derby converts a batch's values
   * through the JVM's zone.
   */
  int[] executeEach(PreparedStatement statement, Dialect dialect, List<List<@Nullable Object>> rows)
      throws SQLException {
    int[] counts = new int[rows.size()];
    for (int row = 0; row < counts.length; row++) {
      bindAll(statement, dialect, rows.get(row));
      if (make == Make.DERBY) {
        counts[row] = statement.executeUpdate();
      } else {
        statement.addBatch();
      }
    }
    return make == Make.DERBY ? counts : statement.executeBatch();
  }

  /**
   * A literal with its type. PostgreSQL would otherwise read a timestamp as the date that it is
   * compared with.
   */
  private record Typed(String type, String text) {
    static final Map<Class<?>, String> TYPES =
        Map.ofEntries(
            Map.entry(Boolean.class, "bool"),
            Map.entry(Integer.class, "int4"),
            Map.entry(Long.class, "int8"),
            Map.entry(BigInteger.class, "numeric"),
            Map.entry(BigDecimal.class, "numeric"),
            Map.entry(Float.class, "float4"),
            Map.entry(Double.class, "float8"),
            Map.entry(LocalDate.class, "date"),
            Map.entry(LocalTime.class, "time"),
            Map.entry(LocalDateTime.class, "timestamp"),
            Map.entry(Instant.class, "timestamptz"),
            Map.entry(Duration.class, "interval"),
            Map.entry(CalendarInterval.class, "interval"));

    Object forDriverOf(Object connection) throws SQLException {
      try {
        Class<?> holder =
            Class.forName(
                "org.postgresql.util.PGobject", true, connection.getClass().getClassLoader());
        Object made = holder.getConstructor().newInstance();
        holder.getMethod("setType", String.class).invoke(made, type);
        holder.getMethod("setValue", String.class).invoke(made, text);
        return made;
      } catch (ReflectiveOperationException hidden) {
        throw new SQLException("PostgreSQL's driver cannot be reached", hidden);
      }
    }
  }
}
