package io.arrowflux.sql.dialect;

/** What to ask a driver for, so that it gives a value unchanged. */
public enum Getter {
  BOOLEAN,
  LONG,
  FLOAT,
  DOUBLE,
  DECIMAL,
  TEXT,
  BYTES,
  /** Whatever class the driver chooses. */
  OBJECT,
  DATE,
  TIME,
  DATE_TIME,
  OFFSET_DATE_TIME,
  /**
   * DuckDB's timestamps, which may be infinite. Its driver's OffsetDateTime is wrong when the
   * clocks change in the JVM's zone.
   */
  DUCKDB_TIMESTAMP,
  /**
   * DuckDB's date, which may be infinite. Its driver gives a wrong one if it is asked for a
   * LocalDate.
   */
  DUCKDB_DATE,
  /** An array or a row whose parts are fetched one by one. */
  PARTS,
  /**
   * A date or time from an unknown driver, whose conversions are relied on as little as possible.
   */
  UNTRUSTED_TIME,
  /** MySQL's TIME, which may be negative or longer than a day. */
  MYSQL_TIME,
  /** MySQL's dates, which may be zero. */
  MYSQL_DATE,
  MYSQL_DATE_TIME,
  /** MySQL's FLOAT, which its text protocol cuts to six digits. */
  MYSQL_FLOAT
}
