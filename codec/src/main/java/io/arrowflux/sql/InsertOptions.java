package io.arrowflux.sql;

import java.util.List;

/** How a stream goes into a table. Immutable: each {@code with} method returns a changed copy. */
public final class InsertOptions {
  private static final InsertOptions DEFAULTS = new InsertOptions(false, List.of());

  private final boolean create;
  private final List<String> key;

  private InsertOptions(boolean create, List<String> key) {
    this.create = create;
    this.key = key;
  }

  /** Appends to a table that exists. */
  public static InsertOptions defaults() {
    return DEFAULTS;
  }

  /** Whether to make the table from the stream's schema, if it does not exist. */
  public InsertOptions withCreate(boolean create) {
    return new InsertOptions(create, key);
  }

  /**
   * Makes the insert an upsert: a row replaces the one that has the same values in these columns.
   * They must be a unique key of the table, and become the primary key of one that is created.
   */
  public InsertOptions withKey(String... columns) {
    return new InsertOptions(create, List.of(columns));
  }

  /** See {@link #withCreate}. */
  public boolean create() {
    return create;
  }

  /** See {@link #withKey}. */
  public List<String> key() {
    return key;
  }
}
