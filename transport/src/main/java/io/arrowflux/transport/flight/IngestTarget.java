package io.arrowflux.transport.flight;

import org.jspecify.annotations.Nullable;

/**
 * Where a bulk ingest goes.
 *
 * @param catalog null for the session's
 * @param schema likewise
 * @param table its name, without quotes
 * @param create whether to make the table if it does not exist
 * @param ifExists what to do if it does
 */
public record IngestTarget(
    @Nullable String catalog,
    @Nullable String schema,
    String table,
    boolean create,
    IfExists ifExists) {
  /** What becomes of a table that exists, in the order of Flight SQL's numbers. */
  public enum IfExists {
    /** The ingest fails. */
    FAIL,
    /** It gets further rows. */
    APPEND,
    /** It is dropped and made anew. */
    REPLACE
  }

  /** Appends to a table, which is made if it does not exist. */
  public static IngestTarget of(String table) {
    return new IngestTarget(null, null, table, true, IfExists.APPEND);
  }
}
