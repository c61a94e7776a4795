package io.arrowflux.column;

import io.arrowflux.layout.FixedLayout;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Bytes;
import io.arrowflux.schema.DataType;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The commonest numbers on the heap, with getters that make no call.
 *
 * <p>Each kind is a class of its own, because the JIT notes the classes that each call site sees. A
 * user's loop then compiles to plain reads of the array, whatever other columns the JVM has read
 * elsewhere.
 */
abstract sealed class NumberColumn extends Column {
  final byte[] values;

  /** The array that holds the validity bitmap, or null if no row is null. */
  final byte @Nullable [] validity;

  /** The index of row 0's bit in that array. A single number needs only one register in a loop. */
  private final int firstBit;

  private final int start;

  private NumberColumn(FixedLayout layout) {
    super(layout);
    values = layout.values.array();
    start = layout.values.start();
    Bitmap bits = layout.validity;
    validity = bits == null ? null : bits.bytes().array();
    firstBit = bits == null ? 0 : (int) firstBitOf(bits);
  }

  /** A plain column, unless its type and its memory suit one of the classes here. */
  static Column over(FixedLayout layout) {
    Bitmap bits = layout.validity;
    if (!layout.values.isOnHeap()
        || (bits != null
            && (!bits.bytes().isOnHeap()
                || firstBitOf(bits) + layout.length > Integer.MAX_VALUE))) {
      return new Column(layout);
    } else if (Primitives.isSigned(layout, Long.BYTES)) {
      return new Longs(layout);
    } else if (Primitives.isSigned(layout, Integer.BYTES)) {
      return new Ints(layout);
    }
    return layout.type.equals(DataType.FLOAT64) ? new Doubles(layout) : new Column(layout);
  }

  private static long firstBitOf(Bitmap bits) {
    return (long) bits.bytes().start() * Byte.SIZE + bits.firstBit();
  }

  @Override
  public final boolean isNull(int row) {
    int bit = firstBit + Objects.checkIndex(row, length());
    return validity != null && ((validity[bit >>> 3] >> (bit & 7)) & 1) == 0;
  }

  /**
   * Each getter tests for a validity bitmap itself before calling this, so that the JIT profiles
   * that branch separately for each class.
   */
  final void requireValue(int row) {
    if (isNull(row)) {
      throw Primitives.isNull(row);
    }
  }

  final int indexOf(int row, int width) {
    return start + Objects.checkIndex(row, length()) * width;
  }

  private static final class Longs extends NumberColumn {
    Longs(FixedLayout layout) {
      super(layout);
    }

    @Override
    public long getLong(int row) {
      if (validity != null) {
        requireValue(row);
      }
      return Bytes.longAt(values, indexOf(row, Long.BYTES));
    }
  }

  private static final class Ints extends NumberColumn {
    Ints(FixedLayout layout) {
      super(layout);
    }

    @Override
    public int getInt(int row) {
      if (validity != null) {
        requireValue(row);
      }
      return Bytes.intAt(values, indexOf(row, Integer.BYTES));
    }

    @Override
    public long getLong(int row) {
      return getInt(row);
    }
  }

  private static final class Doubles extends NumberColumn {
    Doubles(FixedLayout layout) {
      super(layout);
    }

    @Override
    public double getDouble(int row) {
      if (validity != null) {
        requireValue(row);
      }
      return Bytes.doubleAt(values, indexOf(row, Double.BYTES));
    }
  }
}
