package io.arrowflux.compute;

import io.arrowflux.layout.Dictionary;
import io.arrowflux.layout.DictionaryLayout;
import io.arrowflux.layout.FixedLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.schema.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/** Cuts dictionaries down to the values that a column uses, in their order. */
public final class Trim {
  // A dictionary this large, and this many times its column, costs more than the rows do.
  private static final int LARGE = 1024;
  private static final int TIMES_THE_ROWS = 8;

  /** A dictionary this small costs less than the message that would replace it. */
  private static final int SMALL_BYTES = 256;

  private Trim() {}

  /**
   * Whether the dictionary is so much larger than the column that visiting all its values would
   * cost far more than the rows do.
   */
  public static boolean isWorthwhile(DictionaryLayout column) {
    return column.dictionary.length() > Math.max(LARGE, (long) TIMES_THE_ROWS * column.length);
  }

  /** Parts of an ordered dictionary cannot be merged again, since their order would be unknown. */
  public static boolean isUnordered(DictionaryLayout column) {
    return !((DataType.Dictionary) column.type).ordered();
  }

  /** Whether a part of a batch should not carry the whole dictionary with it. */
  public static boolean outweighsItsRows(DictionaryLayout column) {
    return isUnordered(column)
        && column.dictionary.length() > column.length
        && column.dictionary.byteSize() > SMALL_BYTES;
  }

  /** Trims those dictionaries, at any depth, that pass a test. */
  public static Layout all(Layout column, Predicate<DictionaryLayout> wanted) {
    if (column instanceof DictionaryLayout encoded) {
      return wanted.test(encoded) ? withInner(dictionary(encoded), wanted) : column;
    }
    List<DictionaryLayout> found = new ArrayList<>(0);
    Dictionary.collect(column, found);
    // A slice shares its children with other rows, whose values are not to be kept.
    return found.isEmpty() ? column : inChildren(Take.copy(column), wanted);
  }

  /** Trims one dictionary. The time taken does not depend on the number of unused values. */
  public static DictionaryLayout dictionary(DictionaryLayout column) {
    Groups distinct = Group.byBits(column.indices);
    int[] used = new int[distinct.count()];
    int count = 0;
    for (int row : distinct.firstRows()) {
      if (column.isValid(row)) {
        used[count++] = column.targetRow(row);
      }
    }
    if (count == column.dictionary.length()) {
      return column;
    }
    used = Arrays.copyOf(used, count);
    Arrays.sort(used);
    long[] renumbered = new long[distinct.count()];
    for (int group = 0; group < renumbered.length; group++) {
      int row = distinct.firstRows()[group];
      renumbered[group] =
          column.isValid(row) ? Arrays.binarySearch(used, column.targetRow(row)) : 0;
    }
    return new DictionaryLayout(
        column.type,
        FixedLayout.of(column.indices.type, column.validity, distinct.spread(renumbered)),
        new Dictionary(Take.rows(column.dictionary.values(), used)));
  }

  private static Layout inChildren(Layout compact, Predicate<DictionaryLayout> wanted) {
    if (compact instanceof DictionaryLayout) {
      return all(compact, wanted);
    }
    return compact.withChildren(
        compact.children().stream().map(child -> inChildren(child, wanted)).toList());
  }

  @SuppressWarnings("ReferenceEquality") // the same layout comes back if it holds no dictionary
  private static Layout withInner(DictionaryLayout column, Predicate<DictionaryLayout> wanted) {
    Layout values = all(column.dictionary.values(), wanted);
    return values == column.dictionary.values()
        ? column
        : new DictionaryLayout(column.type, column.indices, new Dictionary(values));
  }
}
