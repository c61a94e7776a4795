package io.arrowflux.transport.flight.sql;

import org.jspecify.annotations.Nullable;

/**
 * A table or a view in a server's catalog.
 *
 * @param catalog null if there is none, or a client has named none
 * @param schema likewise
 * @param name its own name
 * @param type such as {@code TABLE} or {@code VIEW}
 */
public record SqlTable(
    @Nullable String catalog, @Nullable String schema, String name, String type) {
  /** A plain table without a catalog or a schema. */
  public static SqlTable of(String name) {
    return new SqlTable(null, null, name, "TABLE");
  }
}
