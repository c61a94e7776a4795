package io.arrowflux.compute;

import io.arrowflux.layout.BinaryLayout;
import io.arrowflux.layout.DictionaryLayout;
import io.arrowflux.layout.FixedLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.ViewLayout;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.schema.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntBinaryOperator;

/**
 * Works out the stable order of some rows, for {@link Take}. It sorts by the last key first. Most
 * columns become numbers that have the same order, for {@link RadixSort}.
 */
public final class Sort {
  /** In either direction NaN follows all numbers, and nulls follow that, unless both come first. */
  public record Key(Layout column, boolean descending, boolean nullsFirst) {}

  private Sort() {}

  public static int[] rows(int rowCount, List<Key> keys) {
    int[] order = new int[rowCount];
    Arrays.setAll(order, row -> row);
    for (int i = keys.size() - 1; i >= 0; i--) {
      order = by(keys.get(i), order);
    }
    return order;
  }

  private static int[] by(Key key, int[] order) {
    Layout column = key.column;
    if (column instanceof FixedLayout fixed && FixedLayout.holdsIntegers(column.type)) {
      long[] codes = fixed.allBits();
      for (int row = 0; column.type.equals(DataType.UINT64) && row < codes.length; row++) {
        codes[row] ^= Long.MIN_VALUE;
      }
      return byCodes(key, codes, order);
    } else if (column instanceof FixedLayout fixed
        && column.type instanceof DataType.FloatingPoint) {
      return byReals(key, fixed.allReals(), order);
    }
    long[] unscaled =
        column.type instanceof DataType.Decimal ? NumberCasts.unscaled((FixedLayout) column) : null;
    if (unscaled != null) {
      return byCodes(key, unscaled, order);
    } else if (column instanceof DictionaryLayout encoded) {
      return byRanks(key, Group.byBits(encoded.indices), order);
    } else if (column.type.children().isEmpty()) {
      return byRanks(key, Group.byBits(column), order);
    }
    return MergeSort.sort(order, RowOrder.of(column, key.descending, key.nullsFirst));
  }

  /**
   * Sorts by the floats' bits, which have the floats' order once a negative number's bits other
   * than the sign are inverted.
   */
  private static int[] byReals(Key key, double[] reals, int[] order) {
    long[] codes = new long[reals.length];
    // No number gets the least or the greatest long as its code, so NaN takes whichever of the two
    // sorts it to the right end.
    long nan = key.descending == key.nullsFirst ? Long.MAX_VALUE : Long.MIN_VALUE;
    for (int row = 0; row < codes.length; row++) {
      long bits = Double.doubleToRawLongBits(reals[row] + 0.0); // the sum makes the two zeros equal
      codes[row] = Double.isNaN(reals[row]) ? nan : bits ^ ((bits >> (Long.SIZE - 1)) >>> 1);
    }
    return byCodes(key, codes, order);
  }

  /** Sorts the rows that have a value by its code, and puts the nulls before or after them. */
  private static int[] byCodes(Key key, long[] codes, int[] order) {
    Bitmap validity = key.column.validity;
    int nulls = key.column.invalidCount();
    int[] rows = new int[order.length - nulls];
    long[] inOrder = new long[rows.length];
    int[] sorted = new int[nulls == 0 ? 0 : order.length];
    long direction = key.descending ? -1 : 0;
    int nextNull = key.nullsFirst ? 0 : rows.length;
    int next = 0;
    for (int row : order) {
      if (validity == null || validity.get(row)) {
        inOrder[next] = codes[row] ^ direction;
        rows[next++] = row;
      } else {
        sorted[nextNull++] = row;
      }
    }
    rows = RadixSort.sort(rows, inOrder);
    if (nulls == 0) {
      return rows;
    }
    System.arraycopy(rows, 0, sorted, key.nullsFirst ? nulls : 0, rows.length);
    return sorted;
  }

  /**
   * Sorts only the distinct values by comparison, and then sorts the rows by the rank of their
   * value.
   */
  private static int[] byRanks(Key key, Groups distinct, int[] order) {
    IntBinaryOperator comparison = RowOrder.of(key.column, key.descending, key.nullsFirst);
    int[] values = distinct.firstRows().clone();
    if (key.column instanceof BinaryLayout || key.column instanceof ViewLayout) {
      values = byPrefix(key, values); // presorting leaves the merge sort little to do
    }
    values = MergeSort.sort(values, comparison);
    long[] ranks = new long[values.length];
    for (int i = 1, rank = 0; i < values.length; i++) {
      rank += comparison.applyAsInt(values[i - 1], values[i]) == 0 ? 0 : 1;
      ranks[distinct.ids()[values[i]]] = rank;
    }
    long[] inOrder = new long[order.length];
    for (int i = 0; i < order.length; i++) {
      inOrder[i] = ranks[distinct.ids()[order[i]]];
    }
    return RadixSort.sort(order, inOrder);
  }

  private static int[] byPrefix(Key key, int[] rows) {
    long[] prefixes = new long[rows.length];
    long direction = key.descending ? Long.MAX_VALUE : Long.MIN_VALUE;
    for (int i = 0; i < rows.length; i++) {
      long word = key.column.isValid(rows[i]) ? key.column.bytesOf(rows[i]).wordAt(0) : 0;
      prefixes[i] = Long.reverseBytes(word) ^ direction;
    }
    return RadixSort.sort(rows, prefixes);
  }
}
