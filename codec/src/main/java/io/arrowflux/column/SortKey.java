package io.arrowflux.column;

import java.util.Objects;

/**
 * A column to {@link RecordBatch#sort sort} by. In either direction the order is numbers, NaN,
 * nulls. With {@link #withNullsFirst} it is nulls, NaN, numbers.
 */
public final class SortKey {
  final String column;
  final boolean descending;
  final boolean nullsFirst;

  private SortKey(String column, boolean descending, boolean nullsFirst) {
    this.column = Objects.requireNonNull(column, "column");
    this.descending = descending;
    this.nullsFirst = nullsFirst;
  }

  /** The least value first. */
  public static SortKey ascending(String column) {
    return new SortKey(column, false, false);
  }

  /** The greatest value first. */
  public static SortKey descending(String column) {
    return new SortKey(column, true, false);
  }

  /** This key, with the nulls before the values. */
  public SortKey withNullsFirst() {
    return new SortKey(column, descending, true);
  }
}
