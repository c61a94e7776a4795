package io.arrowflux.sql.internal;

import java.util.Locale;
import java.util.stream.Stream;

/** The databases that differ from the standard in a way that concerns us. */
public enum Dialect {
  POSTGRESQL,
  DUCKDB,
  H2,
  SQLITE,
  MYSQL,
  SQL_SERVER,
  STANDARD;

  /** By the product name that a driver reports. */
  public static Dialect of(String product) {
    String name = product.toUpperCase(Locale.ROOT).replace(' ', '_').replace("MARIADB", "MYSQL");
    return Stream.of(values())
        .filter(dialect -> name.contains(dialect.name()))
        .findFirst()
        .orElse(STANDARD);
  }

  /** Whether we know its names for types, and its information schema. */
  boolean isKnown() {
    return this == POSTGRESQL || this == DUCKDB || this == H2;
  }

  /**
   * Whether every value has a text form that the database writes and reads back exactly. These
   * drivers' objects for nested and temporal values pass through the JVM's zone and calendar.
   */
  public boolean hasExactText() {
    return this == POSTGRESQL || this == DUCKDB;
  }

  String quoted(String name) {
    String quote = this == MYSQL ? "`" : "\"";
    String quoted = quote + name.replace(quote, quote + quote) + quote;
    // H2's R2DBC driver splits a statement at any semicolon, so there it is an escape.
    return this == H2 && name.contains(";")
        ? "U&" + quoted.replace("\\", "\\\\").replace(";", "\\003b")
        : quoted;
  }
}
