package io.arrowflux.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.arrow.adbc.core.AdbcConnection;
import org.apache.arrow.adbc.core.AdbcDatabase;
import org.apache.arrow.adbc.core.AdbcStatement;
import org.apache.arrow.adbc.core.BulkIngestMode;
import org.apache.arrow.adbc.driver.flightsql.FlightSqlDriver;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;

/**
 * Works with Arrow's JDBC driver and with ADBC, and compares with what psql shows. The arguments
 * are the port and the token of a writable Flight SQL server over psql's database.
 */
@SuppressWarnings("try") // ADBC's close may throw any exception
public final class Drivers {
  private Drivers() {}

  public static void main(String[] arguments) throws Exception {
    Logger.getLogger("").setLevel(Level.OFF);
    String url =
        "jdbc:arrow-flight-sql://" + Peer.HOST + ":" + arguments[0] + "?useEncryption=false&token=";
    try (Connection connection = DriverManager.getConnection(url + arguments[1])) {
      change(connection);
      query(connection);
      bindTimes(connection);
      browse(connection.getMetaData());
    }
    try (Connection stranger = DriverManager.getConnection(url + "wrong")) {
      throw new AssertionError(
          "a wrong token was taken: " + stranger.getMetaData().getDatabaseProductName());
    } catch (SQLException refused) {
      same(true, refused.toString().contains("UNAUTHENTICATED"));
    }
    Map<String, Object> settings =
        Map.of(
            "uri",
            "grpc+tcp://" + Peer.HOST + ":" + arguments[0],
            "adbc.flight.sql.rpc.with_cookie_middleware",
            true,
            "adbc.flight.sql.rpc.call_header.authorization",
            "Bearer " + arguments[1]);
    try (AdbcDatabase database = new FlightSqlDriver(Peer.MEMORY).open(settings);
        AdbcConnection connection = database.connect()) {
      useAdbc(connection);
    }
    System.exit(0);
  }

  private static void change(Connection connection) throws Exception {
    try (Statement plain = connection.createStatement()) {
      plain.executeUpdate("create table firms(sym text primary key)");
      plain.execute(
          "create table trades(id bigint primary key, sym text references firms, px numeric(12,4), day date, ok boolean, size float8)");
      same(2, plain.executeUpdate("insert into firms values ('ABC'), ('Zürich''s')"));
    }
    try (PreparedStatement insert =
        connection.prepareStatement("insert into trades values (?, ?, ?, ?, ?, ?)")) {
      for (int id = 1; id <= 3; id++) {
        insert.setLong(1, id);
        insert.setString(2, id == 2 ? "Zürich's" : "ABC");
        insert.setString(3, id == 3 ? null : "12345678.0625");
        insert.setDate(4, Date.valueOf("2024-02-29"));
        insert.setBoolean(5, id == 1);
        insert.setDouble(6, 0.1 * id);
        insert.addBatch();
      }
      insert.executeBatch();
    }
    same(
        List.of(
            "1|ABC|12345678.0625|2024-02-29|t|0.1",
            "2|Zürich's|12345678.0625|2024-02-29|f|0.2",
            "3|ABC||2024-02-29|f|0.30000000000000004"),
        psql("select * from trades order by id"));
  }

  private static void bindTimes(Connection connection) throws Exception {
    psql("create table times(a timestamp, b timestamptz, c time, p point)");
    try (PreparedStatement insert =
        connection.prepareStatement("insert into times values (?, ?, ?)")) {
      insert.setTimestamp(1, Timestamp.valueOf("2020-01-01 03:00:00.123"));
      insert.setTimestamp(2, Timestamp.valueOf("2020-01-01 03:00:00.123"));
      insert.setTime(3, Time.valueOf("12:34:56"));
      insert.executeUpdate();
    }
    same(
        List.of("2020-01-01 03:00:00.123|2020-01-01 03:00:00.123|12:34:56"),
        psql("select a, b at time zone 'UTC', c from times"));
    same(
        List.of("a", "b", "c", "p"),
        column(connection.getMetaData().getColumns(null, "public", "times", "%"), "COLUMN_NAME"));
    psql("drop table times");
  }

  private static void query(Connection connection) throws Exception {
    String all =
        "select id, sym, px, day, size, timestamp '2024-03-31 02:30:00.123456' from trades order by id";
    try (Statement plain = connection.createStatement();
        PreparedStatement chosen =
            connection.prepareStatement("select id from trades where sym = ? and id > ?")) {
      same(psql(all), lines(plain.executeQuery(all)));
      same(
          psql("select sum(id), sum(px) from trades"),
          lines(plain.executeQuery("select sum(id), sum(px) from trades")));
      same(200_000, lines(plain.executeQuery("select generate_series(1, 200000)")).size());
      chosen.setString(1, "ABC");
      chosen.setLong(2, 1);
      same(List.of("3"), lines(chosen.executeQuery()));
      same(
          List.of("new"),
          lines(plain.executeQuery("insert into firms values ('new') returning sym")));
      same(List.of("3"), psql("select count(*) from firms"));
    }
  }

  private static void browse(DatabaseMetaData about) throws Exception {
    same("PostgreSQL", about.getDatabaseProductName());
    same(
        List.of("firms", "trades"),
        column(about.getTables(null, "public", "%", new String[] {"TABLE"}), "TABLE_NAME"));
    same(
        List.of("id", "sym", "px", "day", "ok", "size"),
        column(about.getColumns(null, "public", "trades", "%"), "COLUMN_NAME"));
    same(List.of("id"), column(about.getPrimaryKeys(null, "public", "trades"), "COLUMN_NAME"));
    same(List.of("firms"), column(about.getImportedKeys(null, "public", "trades"), "PKTABLE_NAME"));
    same(true, column(about.getSchemas(), "TABLE_SCHEM").contains("public"));
    List<String> failing = new ArrayList<>();
    for (Method getter : DatabaseMetaData.class.getMethods()) {
      try {
        if (getter.getParameterCount() == 0 && getter.invoke(about) instanceof ResultSet list) {
          list.close();
        }
      } catch (InvocationTargetException e) {
        if (!(e.getCause()
            instanceof UnsupportedOperationException)) { // which the driver never asks us
          failing.add(getter.getName() + ": " + e.getCause());
        }
      }
    }
    same(List.of(), failing);
  }

  private static void useAdbc(AdbcConnection connection) throws Exception {
    psql("create table loaded(n bigint, name text)"); // ADBC would ask for the type CLOB
    var numbers = new BigIntVector("n", Peer.MEMORY);
    var names = new VarCharVector("name", Peer.MEMORY);
    numbers.setSafe(0, Long.MIN_VALUE);
    names.setSafe(1, "é".getBytes(UTF_8));
    numbers.setValueCount(2);
    names.setValueCount(2);
    try (VectorSchemaRoot rows = VectorSchemaRoot.of(numbers, names);
        AdbcStatement load = connection.bulkIngest("loaded", BulkIngestMode.APPEND)) {
      load.bind(rows);
      load.executeUpdate();
    }
    same(List.of(Long.MIN_VALUE + "|", "|é"), psql("select * from loaded"));

    var id = new BigIntVector("", Peer.MEMORY);
    id.setSafe(0, 2);
    id.setValueCount(1);
    try (VectorSchemaRoot parameter = VectorSchemaRoot.of(id);
        AdbcStatement query = connection.createStatement()) {
      query.setSqlQuery("select sym, px from trades where id = ?");
      query.prepare();
      query.bind(parameter);
      try (AdbcStatement.QueryResult result = query.executeQuery()) {
        same(
            psql("select sym, px from trades where id = 2").get(0),
            textOf(result.getReader()).lines().toList().get(1).replace('\t', '|'));
      }
    }
    try (ArrowReader objects =
        connection.getObjects(
            AdbcConnection.GetObjectsDepth.ALL, null, "public", "trades", null, null)) {
      same(true, textOf(objects).contains("\"column_name\":\"px\""));
    }
  }

  private static String textOf(ArrowReader reader) throws Exception {
    var text = new StringBuilder();
    while (reader.loadNextBatch()) {
      text.append(reader.getVectorSchemaRoot().contentToTSVString());
    }
    return text.toString();
  }

  private static List<String> lines(ResultSet rows) throws SQLException {
    List<String> lines = new ArrayList<>();
    try (rows) {
      while (rows.next()) {
        var line = new StringJoiner("|");
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
          Object value = rows.getObject(i);
          line.add(value == null ? "" : value.toString());
        }
        lines.add(line.toString());
      }
    }
    return lines;
  }

  private static List<String> column(ResultSet rows, String name) throws SQLException {
    List<String> values = new ArrayList<>();
    try (rows) {
      while (rows.next()) {
        values.add(rows.getString(name));
      }
    }
    return values;
  }

  private static List<String> psql(String sql) throws Exception {
    var psql = new ProcessBuilder("psql", "--no-psqlrc", "-At", "-c", sql);
    psql.environment().put("PGCLIENTENCODING", "UTF8");
    return new String(psql.start().getInputStream().readAllBytes(), UTF_8).lines().toList();
  }

  private static void same(Object expected, Object got) {
    if (!expected.equals(got)) {
      throw new AssertionError("expected " + expected + ", got " + got);
    }
  }
}
