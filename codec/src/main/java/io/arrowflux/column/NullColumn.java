package io.arrowflux.column;

import io.arrowflux.column.internal.BufferSink;
import io.arrowflux.column.internal.BufferSource;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.BytesBuilder;
import io.arrowflux.memory.Finish;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The null layout: a length, and no buffers. */
final class NullColumn extends Column {
  NullColumn(DataType type, int length) {
    super(type, length, null);
  }

  @SuppressWarnings("unused") // every layout's reader has this signature
  static Column read(DataType type, int length, BufferSource source) {
    return new NullColumn(type, length);
  }

  @Override
  void write(BufferSink sink) {
    sink.node(length, length);
  }

  @Override
  public boolean isNull(int row) {
    Objects.checkIndex(row, length);
    return true;
  }

  @Override
  public int nullCount() {
    return length;
  }

  @Override
  Object value(int row) {
    throw isNullError(row);
  }

  @Override
  Column slice(int from, int count, @Nullable Bitmap slicedValidity) {
    return new NullColumn(type, count);
  }

  @Override
  int repeatsUntil(int row) {
    return length;
  }

  @Override
  long valueBytes() {
    return 0;
  }

  @Override
  void appendValueKey(int row, BytesBuilder key) {}

  static final class Builder extends ColumnBuilder {
    Builder(Field field) {
      super(field);
    }

    @Override
    void addValue(Object value) {
      throw cannotHold(value);
    }

    @Override
    void addNull() {
      countValue();
    }

    @Override
    void addEmptySlot() {}

    @Override
    void copySlots(Column source, int from, int to) {}

    @Override
    void reserveSlots(int rows) {}

    @Override
    void truncateSlots(int rows) {}

    @Override
    Column build(Finish finish) {
      return new NullColumn(field.type(), length());
    }
  }
}
