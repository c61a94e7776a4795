package io.arrowflux.column;

import io.arrowflux.column.internal.BufferSink;
import io.arrowflux.column.internal.BufferSource;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.BitmapBuilder;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.BytesBuilder;
import io.arrowflux.memory.Finish;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The boolean layout: validity, and one bit per value. */
final class BoolColumn extends Column {
  final Bitmap bits;

  BoolColumn(DataType type, int length, @Nullable Bitmap validity, Bitmap bits) {
    super(type, length, validity);
    this.bits = bits;
  }

  static Column read(DataType type, int length, BufferSource source) {
    Bitmap validity = source.nextValidity(length);
    return new BoolColumn(
        type,
        length,
        validity,
        new Bitmap(source.nextNumbers(Bitmap.byteLength(length), 1, "values")));
  }

  @Override
  void write(BufferSink sink) {
    writeNodeAndValidity(sink);
    sink.buffer(valuesOnly());
  }

  @Override
  public boolean getBoolean(int row) {
    requireValue(row);
    return bits.get(row);
  }

  @Override
  Object value(int row) {
    return bits.get(row);
  }

  @Override
  Column slice(int from, int count, @Nullable Bitmap slicedValidity) {
    return new BoolColumn(type, count, slicedValidity, bits.from(from));
  }

  @Override
  Bytes valuesOnly() {
    return bits.toBytes(length);
  }

  @Override
  long valueBytes() {
    return Bitmap.byteLength(length);
  }

  @Override
  void appendValueKey(int row, BytesBuilder key) {
    key.appendByte(bits.get(row) ? 1 : 0);
  }

  static final class Builder extends ColumnBuilder {
    private final BitmapBuilder bits = new BitmapBuilder();

    Builder(Field field) {
      super(field);
    }

    @Override
    public ColumnBuilder appendBoolean(boolean value) {
      bits.append(value);
      return countValue();
    }

    @Override
    public ColumnBuilder appendBooleans(boolean[] values, int from, int count) {
      bits.append(values, Objects.checkFromIndexSize(from, count, values.length), count);
      return countValues(count);
    }

    @Override
    void addValue(Object value) {
      if (!(value instanceof Boolean flag)) {
        throw cannotHold(value);
      }
      appendBoolean(flag);
    }

    @Override
    void addEmptySlot() {
      bits.append(false);
    }

    @Override
    void copySlots(Column source, int from, int to) {
      bits.append(((BoolColumn) source).bits, from, to);
    }

    @Override
    void reserveSlots(int rows) {
      bits.reserve(rows);
    }

    @Override
    void truncateSlots(int rows) {
      bits.truncate(rows);
    }

    @Override
    Column build(Finish finish) {
      return new BoolColumn(field.type(), length(), buildValidity(finish), bits.build(finish));
    }
  }
}
