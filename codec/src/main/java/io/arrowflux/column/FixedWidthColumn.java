package io.arrowflux.column;

import io.arrowflux.column.internal.BufferSink;
import io.arrowflux.column.internal.BufferSource;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.BytesBuilder;
import io.arrowflux.memory.Finish;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The fixed-width layout: validity, and values of one size. Subclasses say what they mean. */
abstract sealed class FixedWidthColumn extends Column
    permits IntegerColumn, FloatColumn, DecimalColumn, IntervalColumn, FixedBinaryColumn {
  final Bytes values;
  final int width;

  FixedWidthColumn(DataType type, int length, @Nullable Bitmap validity, Bytes values, int width) {
    super(type, length, validity);
    this.values = values;
    this.width = width;
  }

  static int widthOf(DataType type) {
    if (type instanceof DataType.Int integer) {
      return integer.bitWidth() / Byte.SIZE;
    } else if (type instanceof DataType.FloatingPoint number) {
      return number.bitWidth() / Byte.SIZE;
    } else if (type instanceof DataType.Decimal decimal) {
      return decimal.bitWidth() / Byte.SIZE;
    } else if (type instanceof DataType.Date date) {
      return date.bitWidth() / Byte.SIZE;
    } else if (type instanceof DataType.Time time) {
      return time.bitWidth() / Byte.SIZE;
    } else if (type instanceof DataType.Interval interval) {
      return Arrays.stream(IntervalColumn.partWidths(interval)).sum();
    } else if (type instanceof DataType.FixedSizeBinary binary) {
      return binary.byteWidth();
    }
    return Long.BYTES; // timestamps and durations
  }

  static Column of(DataType type, int length, @Nullable Bitmap validity, Bytes values, int width) {
    if (type instanceof DataType.FloatingPoint) {
      return new FloatColumn(type, length, validity, values, width);
    } else if (type instanceof DataType.Decimal) {
      return new DecimalColumn(type, length, validity, values, width);
    } else if (type instanceof DataType.Interval) {
      return new IntervalColumn(type, length, validity, values, width);
    } else if (type instanceof DataType.FixedSizeBinary) {
      return new FixedBinaryColumn(type, length, validity, values, width);
    }
    return new IntegerColumn(type, length, validity, values, width);
  }

  static ColumnBuilder builder(Field field) {
    DataType type = field.type();
    if (type instanceof DataType.FloatingPoint) {
      return new FloatColumn.Builder(field);
    } else if (type instanceof DataType.Decimal) {
      return new DecimalColumn.Builder(field);
    } else if (type instanceof DataType.Interval) {
      return new IntervalColumn.Builder(field);
    } else if (type instanceof DataType.FixedSizeBinary) {
      return new FixedBinaryColumn.Builder(field);
    }
    return new IntegerColumn.Builder(field);
  }

  static Column read(DataType type, int length, BufferSource source) {
    int width = widthOf(type);
    Bitmap validity = source.nextValidity(length);
    Bytes values = BufferSource.prefix(source.nextBuffer(), (long) length * width, "values");
    return of(
        type, length, validity, source.bigEndian() ? swapped(type, values, width) : values, width);
  }

  private static Bytes swapped(DataType type, Bytes values, int width) {
    if (type instanceof DataType.Interval interval) {
      return values.swapped(IntervalColumn.partWidths(interval));
    }
    return type instanceof DataType.FixedSizeBinary ? values : values.swapped(width);
  }

  @Override
  final void write(BufferSink sink) {
    writeNodeAndValidity(sink);
    sink.buffer(values);
  }

  @Override
  final Column slice(int from, int count, @Nullable Bitmap slicedValidity) {
    return of(type, count, slicedValidity, values.slice(from * width, count * width), width);
  }

  @Override
  final long valueBytes() {
    return values.length();
  }

  @Override
  final void appendValueKey(int row, BytesBuilder key) {
    key.append(values, row * width, width);
  }

  @Override
  final Bytes valuesOnly() {
    return values;
  }

  @Override
  final boolean hasSameBuffers(Column other) {
    return values.hasSameContent(((FixedWidthColumn) other).values);
  }

  final byte[] copyOfSlot(int row) {
    return values.toArray(row * width, width);
  }

  abstract static class SlotBuilder extends ColumnBuilder {
    final BytesBuilder values = new BytesBuilder();
    final int width;

    SlotBuilder(Field field) {
      super(field);
      width = widthOf(field.type());
    }

    @Override
    final void addEmptySlot() {
      values.appendZeros(width);
    }

    @Override
    final void copySlots(Column source, int from, int to) {
      values.append(((FixedWidthColumn) source).values, from * width, (to - from) * width);
    }

    @Override
    final void reserveSlots(int rows) {
      values.reserve((long) rows * width);
    }

    @Override
    final void truncateSlots(int rows) {
      values.truncate(rows * width);
    }

    @Override
    final Column build(Finish finish) {
      return FixedWidthColumn.of(
          field.type(), length(), buildValidity(finish), values.build(finish), width);
    }
  }
}
