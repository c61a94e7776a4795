package io.arrowflux.transport.flight.sql;

import io.arrowflux.transport.flight.FlightStatus;
import io.arrowflux.transport.flight.IngestTarget;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What JDBC's metadata says of a database, in Flight SQL's terms. Every method blocks. */
final class DatabaseCatalog {
  private interface Line<T> {
    T read(ResultSet line) throws SQLException;
  }

  private DatabaseCatalog() {}

  static List<SqlTable> tables(Connection connection) throws SQLException {
    String own = connection.getCatalog();
    return all(
            connection.getMetaData().getTables(null, null, "%", null),
            line ->
                new SqlTable(
                    orElse(line.getString("TABLE_CAT"), own),
                    line.getString("TABLE_SCHEM"),
                    line.getString("TABLE_NAME"),
                    Objects.requireNonNullElse(line.getString("TABLE_TYPE"), "INDEX")
                        .replace("BASE ", "")))
        .stream()
        .filter(table -> !table.type().matches(".*(INDEX|SEQUENCE|TYPE|TOAST).*"))
        .toList();
  }

  static List<SqlTable> schemas(Connection connection) throws SQLException {
    String own = connection.getCatalog();
    DatabaseMetaData metadata = connection.getMetaData();
    List<SqlTable> schemas =
        all(
            metadata.getSchemas(),
            line ->
                new SqlTable(
                    orElse(line.getString("TABLE_CATALOG"), own),
                    line.getString("TABLE_SCHEM"),
                    "",
                    ""));
    return schemas.isEmpty()
        ? all(
            metadata.getCatalogs(), line -> new SqlTable(line.getString("TABLE_CAT"), null, "", ""))
        : schemas;
  }

  static List<String> primaryKey(Connection connection, SqlTable table) throws SQLException {
    return all(
            connection.getMetaData().getPrimaryKeys(table.catalog(), table.schema(), table.name()),
            line -> Map.entry(line.getInt("KEY_SEQ"), line.getString("COLUMN_NAME")))
        .stream()
        .sorted(Map.Entry.comparingByKey())
        .map(Map.Entry::getValue)
        .toList();
  }

  static List<ForeignKey> foreignKeys(
      Connection connection, @Nullable SqlTable from, @Nullable SqlTable to) throws SQLException {
    DatabaseMetaData metadata = connection.getMetaData();
    SqlTable known = Objects.requireNonNull(from == null ? to : from);
    ResultSet lines =
        from == null
            ? metadata.getExportedKeys(known.catalog(), known.schema(), known.name())
            : metadata.getImportedKeys(known.catalog(), known.schema(), known.name());
    return all(
            lines,
            line ->
                new ForeignKey(
                    line.getString("FK_NAME"),
                    line.getInt("KEY_SEQ"),
                    tableIn(line, "FK"),
                    line.getString("FKCOLUMN_NAME"),
                    tableIn(line, "PK"),
                    line.getString("PKCOLUMN_NAME"),
                    line.getInt("UPDATE_RULE"),
                    line.getInt("DELETE_RULE")))
        .stream()
        .filter(
            key ->
                to == null
                    || (key.to().name().equals(to.name())
                        && (to.schema() == null || to.schema().equals(key.to().schema()))))
        .toList();
  }

  /** The facts that tools go by when they write SQL. */
  static Map<Integer, Object> info(DatabaseMetaData metadata, boolean readOnly)
      throws SQLException {
    Map<Integer, Object> facts = new HashMap<>();
    facts.put(SqlInfo.SERVER_NAME, metadata.getDatabaseProductName());
    facts.put(SqlInfo.SERVER_VERSION, metadata.getDatabaseProductVersion());
    facts.put(SqlInfo.READ_ONLY, readOnly);
    facts.put(SqlInfo.DDL_COMMITS, metadata.dataDefinitionCausesTransactionCommit());
    facts.put(SqlInfo.TRANSACTIONS, readOnly ? 0 : 1);
    for (int writing :
        List.of(
            SqlInfo.HAS_TRANSACTIONS,
            SqlInfo.BULK_INGEST,
            SqlInfo.INGEST_IN_TRANSACTIONS,
            SqlInfo.CREATES_TABLES)) {
      facts.put(writing, !readOnly);
    }
    facts.put(SqlInfo.IDENTIFIER_QUOTE, metadata.getIdentifierQuoteString());
    facts.put(
        SqlInfo.KEYWORDS,
        Stream.of(Objects.requireNonNullElse(metadata.getSQLKeywords(), "").split(",", -1))
            .map(String::strip)
            .filter(word -> !word.isEmpty())
            .toList());
    return facts;
  }

  /** Does what an ingest asks for with a table that exists, and returns whether there is one. */
  static boolean makeWay(Connection connection, IngestTarget target) throws SQLException {
    if (target.catalog() != null
        && !target.catalog().isEmpty()
        && !target.catalog().equals(connection.getCatalog())) {
      throw FlightStatus.INVALID_ARGUMENT.because(
          "an ingest goes into the session's catalog; set that first");
    }
    if (target.ifExists() == IngestTarget.IfExists.APPEND) {
      return true;
    }
    String schema =
        target.schema() == null || target.schema().isEmpty()
            ? connection.getSchema()
            : target.schema();
    String catalog = connection.getCatalog();
    // Match the table's name by the same case rules as the insert will.
    boolean keepsCase = connection.getMetaData().getDatabaseProductName().equals("PostgreSQL");
    List<SqlTable> alike =
        tables(connection).stream()
            .filter(
                table ->
                    (keepsCase
                            ? List.of(target.table(), target.table().toLowerCase(Locale.ROOT))
                                .contains(table.name())
                            : table.name().equalsIgnoreCase(target.table()))
                        && Objects.equals(table.catalog(), catalog)
                        && (schema == null || schema.equalsIgnoreCase(table.schema())))
            .toList();
    if (alike.isEmpty()) {
      return false;
    } else if (target.ifExists() == IngestTarget.IfExists.FAIL || alike.size() > 1) {
      throw FlightStatus.ALREADY_EXISTS.because("there is a table " + target.table());
    } else if (!connection
        .getMetaData()
        .getDatabaseProductName()
        .matches("PostgreSQL|DuckDB|SQLite")) {
      throw FlightStatus.UNIMPLEMENTED.because(
          "this database could not bring a table back if its replacement failed");
    }
    try (Statement drop = connection.createStatement()) {
      drop.execute("DROP TABLE " + quoted(connection, alike.get(0)));
    }
    return true;
  }

  static String quoted(Connection connection, SqlTable table) throws SQLException {
    String quote = connection.getMetaData().getIdentifierQuoteString().strip();
    boolean elsewhere = !Objects.equals(table.catalog(), connection.getCatalog());
    return Stream.of(elsewhere ? table.catalog() : null, table.schema(), table.name())
        .filter(Objects::nonNull)
        .map(part -> quote + part.replace(quote, quote + quote) + quote)
        .collect(Collectors.joining("."));
  }

  private static SqlTable tableIn(ResultSet line, String side) throws SQLException {
    return new SqlTable(
        line.getString(side + "TABLE_CAT"),
        line.getString(side + "TABLE_SCHEM"),
        line.getString(side + "TABLE_NAME"),
        "TABLE");
  }

  private static @Nullable String orElse(@Nullable String given, @Nullable String otherwise) {
    return given == null ? otherwise : given;
  }

  private static <T> List<T> all(ResultSet lines, Line<T> read) throws SQLException {
    try (lines) {
      List<T> all = new ArrayList<>();
      while (lines.next()) {
        all.add(read.read(lines));
      }
      return all;
    }
  }
}
