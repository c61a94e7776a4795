package io.arrowflux.column;

import io.arrowflux.schema.DataType;
import java.util.Comparator;
import java.util.stream.IntStream;

/** Works out a batch's stable order by some columns, for {@link Take}. */
final class Sort {
  private final SortKey key;

  private Sort(SortKey key) {
    this.key = key;
  }

  static int[] rows(RecordBatch batch, SortKey... keys) {
    Comparator<Integer> order = Comparator.comparingInt(row -> 0);
    for (SortKey key : keys) {
      var sort = new Sort(key);
      Column column = batch.column(key.column);
      order = order.thenComparing((first, second) -> sort.compare(column, first, second));
    }
    return IntStream.range(0, batch.rowCount())
        .boxed()
        .sorted(order)
        .mapToInt(Integer::intValue)
        .toArray();
  }

  private int compare(Column column, int first, int second) {
    int firstRank = rank(column, first);
    int secondRank = rank(column, second);
    if (firstRank != 0 || secondRank != 0) {
      return key.nullsFirst ? secondRank - firstRank : firstRank - secondRank;
    } else if (column instanceof StructColumn struct) {
      int order = 0;
      for (int i = 0; order == 0 && i < struct.children.size(); i++) {
        order = compare(struct.child(i), first, second);
      }
      return order;
    } else if (column instanceof ListColumn lists) {
      return compareLists(lists, first, second);
    } else if (column instanceof IndirectColumn indirect) {
      return compareIndirect(indirect, first, second);
    }
    return directed(compareFlat(column, first, second));
  }

  /** 0 for a value that has a place among the others. */
  private static int rank(Column column, int row) {
    if (column.isNull(row)) {
      return 2;
    }
    return column instanceof FloatColumn && Double.isNaN(column.getDouble(row)) ? 1 : 0;
  }

  private int compareLists(ListColumn lists, int first, int second) {
    int order = 0;
    for (int i = 0; order == 0 && i < Math.min(lists.size(first), lists.size(second)); i++) {
      order = compare(lists.elements, lists.slotStart(first) + i, lists.slotStart(second) + i);
    }
    return order != 0 ? order : directed(Integer.compare(lists.size(first), lists.size(second)));
  }

  private int compareIndirect(IndirectColumn column, int first, int second) {
    if (column instanceof UnionColumn union
        && union.childIndex(first) != union.childIndex(second)) {
      return directed(Integer.compare(union.childIndex(first), union.childIndex(second)));
    }
    return column.type instanceof DataType.Dictionary encoding && encoding.ordered()
        ? directed(Integer.compare(column.targetRow(first), column.targetRow(second)))
        : compare(column.target(first), column.targetRow(first), column.targetRow(second));
  }

  private static int compareFlat(Column column, int first, int second) {
    if (column instanceof IntegerColumn integers) {
      return column.type.equals(DataType.UINT64)
          ? Long.compareUnsigned(integers.bits(first), integers.bits(second))
          : Long.compare(integers.bits(first), integers.bits(second));
    } else if (column instanceof FloatColumn) { // the sum makes the two zeros equal
      return Double.compare(column.getDouble(first) + 0.0, column.getDouble(second) + 0.0);
    } else if (column instanceof BoolColumn) {
      return Boolean.compare(column.getBoolean(first), column.getBoolean(second));
    } else if (column instanceof DecimalColumn decimals) {
      return decimals.value(first).compareTo(decimals.value(second));
    } else if (column instanceof IntervalColumn) {
      return Comparator.comparingInt(CalendarInterval::months)
          .thenComparingInt(CalendarInterval::days)
          .thenComparingLong(CalendarInterval::nanos)
          .compare((CalendarInterval) column.value(first), (CalendarInterval) column.value(second));
    }
    return column.bytesOf(first).compareUnsigned(column.bytesOf(second));
  }

  private int directed(int order) {
    return key.descending ? -Integer.signum(order) : order;
  }
}
