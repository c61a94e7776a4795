package io.arrowflux.column;

import io.arrowflux.compute.Scalars;
import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.BoolLayout;
import io.arrowflux.layout.FixedLayout;
import io.arrowflux.layout.IndirectLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.schema.DataType;
import io.arrowflux.value.Counts;

/** The primitive getters, for any layout. The row is within the layout. */
final class Primitives {
  private Primitives() {}

  /** Whether the values are signed integers or counts of a width. */
  static boolean isSigned(FixedLayout layout, int width) {
    return layout.width == width
        && (layout.type instanceof DataType.Int integer
            ? integer.signed()
            : Counts.isCounted(layout.type));
  }

  static boolean getBoolean(Layout layout, int row) {
    if (layout instanceof BoolLayout || layout instanceof IndirectLayout) {
      requireValue(layout, row);
    }
    return Scalars.bool(layout, row);
  }

  static long getLong(Layout layout, int row) {
    if (layout instanceof FixedLayout fixed && FixedLayout.holdsIntegers(layout.type)) {
      requireValue(layout, row);
      long value = fixed.bits(row);
      if (value < 0 && layout.type.equals(DataType.UINT64)) {
        throw ArrowException.Kind.MISMATCH.because(
            "%s in row %d does not fit a long; use getUnsignedLong or get",
            fixed.integerText(row), row);
      }
      return value;
    }
    IndirectLayout indirect = indirect(layout, row, "an integer");
    return getLong(indirect.target(row), indirect.targetRow(row));
  }

  static long getUnsignedLong(Layout layout, int row) {
    if (layout.type instanceof DataType.Int integer && !integer.signed()) {
      requireValue(layout, row);
      return ((FixedLayout) layout).bits(row);
    }
    IndirectLayout indirect = indirect(layout, row, "an unsigned integer");
    return getUnsignedLong(indirect.target(row), indirect.targetRow(row));
  }

  static double getDouble(Layout layout, int row) {
    if (layout.type instanceof DataType.FloatingPoint) {
      requireValue(layout, row);
      return ((FixedLayout) layout).real(row);
    }
    IndirectLayout indirect = indirect(layout, row, "a floating-point number");
    return getDouble(indirect.target(row), indirect.targetRow(row));
  }

  /** For a row that is not null. */
  static float getFloat(Layout layout, int row) {
    if (layout.type instanceof DataType.FloatingPoint real && real.bitWidth() < Double.SIZE) {
      return ((FixedLayout) layout).narrowReal(row);
    }
    IndirectLayout indirect = indirect(layout, row, "floats");
    return getFloat(indirect.target(row), indirect.targetRow(row));
  }

  static int toInt(long value, int row) {
    if ((int) value != value) {
      throw ArrowException.Kind.MISMATCH.because("%d in row %d does not fit an int", value, row);
    }
    return (int) value;
  }

  private static IndirectLayout indirect(Layout layout, int row, String wanted) {
    if (!(layout instanceof IndirectLayout indirect)) {
      throw layout.cannotRead(wanted);
    }
    requireValue(layout, row);
    return indirect;
  }

  private static void requireValue(Layout layout, int row) {
    if (layout.isNull(row)) {
      throw isNull(row);
    }
  }

  static ArrowException isNull(int row) {
    return ArrowException.Kind.MISMATCH.because("row %d is null; ask isNull first", row);
  }
}
