package io.arrowflux.column.internal;

import io.arrowflux.column.Column;

/**
 * The values that indices refer to.
 *
 * @param lineage shared by dictionaries that grew from one another, so that the shorter is known to
 *     start the longer without a look at their values
 */
public record Dictionary(Column values, Object lineage) {
  public Dictionary(Column values) {
    this(values, values);
  }

  public int length() {
    return values.length();
  }

  public boolean sharesLineageWith(Dictionary other) {
    return lineage == other.lineage;
  }

  /** Whether it is known to be the other, without a look at their values. */
  public boolean isSameAs(Dictionary other) {
    return sharesLineageWith(other) && length() == other.length();
  }

  /** Whether indices into {@code other} mean the same in this dictionary. */
  public boolean startsWith(Dictionary other) {
    return other.length() <= length()
        && (sharesLineageWith(other) || values.slice(0, other.length()).equals(other.values));
  }
}
