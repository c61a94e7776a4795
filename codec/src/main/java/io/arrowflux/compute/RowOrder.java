package io.arrowflux.compute;

import io.arrowflux.layout.BoolLayout;
import io.arrowflux.layout.DictionaryLayout;
import io.arrowflux.layout.FixedLayout;
import io.arrowflux.layout.IndirectLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.ListLayout;
import io.arrowflux.layout.StructLayout;
import io.arrowflux.layout.UnionLayout;
import io.arrowflux.schema.DataType;
import io.arrowflux.value.Interval;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntBinaryOperator;

/** Makes the comparison of two rows of one column. Nested values go part by part. */
public final class RowOrder {
  private static final Comparator<Interval> INTERVALS =
      Comparator.comparingInt(Interval::months)
          .thenComparingInt(Interval::days)
          .thenComparingLong(Interval::nanos);

  private final int direction;
  private final int nullsAfter;

  private RowOrder(boolean descending, boolean nullsFirst) {
    direction = descending ? -1 : 1;
    nullsAfter = nullsFirst ? -1 : 1;
  }

  public static IntBinaryOperator of(Layout column, boolean descending, boolean nullsFirst) {
    return new RowOrder(descending, nullsFirst).of(column);
  }

  private IntBinaryOperator of(Layout column) {
    IntBinaryOperator values = ofValues(column);
    if (column.hasOwnNulls() && column.validity == null) {
      return values;
    }
    return (first, second) ->
        column.isNull(first) || column.isNull(second)
            ? nullsAfter * Boolean.compare(column.isNull(first), column.isNull(second))
            : values.applyAsInt(first, second);
  }

  private IntBinaryOperator ofValues(Layout column) {
    if (column instanceof StructLayout struct) {
      return ofStructs(struct);
    } else if (column instanceof ListLayout lists) {
      return ofLists(lists);
    } else if (column instanceof UnionLayout union) {
      List<IntBinaryOperator> variants = union.children().stream().map(this::ofValues).toList();
      return (first, second) ->
          union.childIndex(first) == union.childIndex(second)
              ? variants
                  .get(union.childIndex(first))
                  .applyAsInt(union.targetRow(first), union.targetRow(second))
              : direction * Integer.compare(union.childIndex(first), union.childIndex(second));
    } else if (column instanceof DictionaryLayout encoded && !Trim.isUnordered(encoded)) {
      return ofValues(encoded.indices);
    } else if (column instanceof IndirectLayout indirect) {
      IntBinaryOperator values = ofValues(indirect.target(0));
      return (first, second) ->
          values.applyAsInt(indirect.targetRow(first), indirect.targetRow(second));
    } else if (column.type instanceof DataType.FloatingPoint) {
      return ofReals((FixedLayout) column);
    }
    IntBinaryOperator rising = rising(column);
    return direction > 0 ? rising : (first, second) -> rising.applyAsInt(second, first);
  }

  private IntBinaryOperator ofStructs(StructLayout struct) {
    List<IntBinaryOperator> fields = struct.children().stream().map(this::of).toList();
    return (first, second) -> {
      int order = 0;
      for (int i = 0; order == 0 && i < fields.size(); i++) {
        order = fields.get(i).applyAsInt(first, second);
      }
      return order;
    };
  }

  private IntBinaryOperator ofLists(ListLayout lists) {
    IntBinaryOperator elements = of(lists.elements);
    return (first, second) -> {
      int order = 0;
      for (int i = 0, both = Math.min(lists.size(first), lists.size(second));
          order == 0 && i < both;
          i++) {
        order = elements.applyAsInt(lists.slotStart(first) + i, lists.slotStart(second) + i);
      }
      return order != 0
          ? order
          : direction * Integer.compare(lists.size(first), lists.size(second));
    };
  }

  private IntBinaryOperator ofReals(FixedLayout reals) {
    return (first, second) -> {
      double left = reals.real(first) + 0.0; // the sum makes the two zeros equal
      double right = reals.real(second) + 0.0;
      return (Double.isNaN(left) || Double.isNaN(right) ? nullsAfter : direction)
          * Double.compare(left, right);
    };
  }

  private static IntBinaryOperator rising(Layout column) {
    if (column instanceof BoolLayout bools) {
      return (first, second) -> Boolean.compare(bools.bits.get(first), bools.bits.get(second));
    } else if (!(column instanceof FixedLayout)
        || column.type instanceof DataType.FixedSizeBinary) {
      return (first, second) -> column.bytesOf(first).compareUnsigned(column.bytesOf(second));
    }
    var fixed = (FixedLayout) column;
    if (column.type instanceof DataType.Decimal) {
      return (first, second) -> fixed.decimal(first).compareTo(fixed.decimal(second));
    } else if (column.type instanceof DataType.Interval) {
      return (first, second) -> INTERVALS.compare(fixed.interval(first), fixed.interval(second));
    }
    return column.type.equals(DataType.UINT64)
        ? (first, second) -> Long.compareUnsigned(fixed.bits(first), fixed.bits(second))
        : (first, second) -> Long.compare(fixed.bits(first), fixed.bits(second));
  }
}
