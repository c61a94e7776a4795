package io.arrowflux.column;

import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Bytes;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import org.jspecify.annotations.Nullable;

/** Byte strings of one length. */
final class FixedBinaryColumn extends FixedWidthColumn {
  FixedBinaryColumn(DataType type, int length, @Nullable Bitmap validity, Bytes values, int width) {
    super(type, length, validity, values, width);
  }

  @Override
  Object value(int row) {
    return copyOfSlot(row);
  }

  @Override
  Bytes bytesOf(int row) {
    return values.slice(row * width, width);
  }

  @Override
  int repeatsUntil(int row) {
    return width == 0 && validity == null ? length : row + 1;
  }

  static final class Builder extends SlotBuilder {
    Builder(Field field) {
      super(field);
    }

    @Override
    void addValue(Object value) {
      if (!(value instanceof byte[] bytes)) {
        throw cannotHold(value);
      }
      addBytes(Bytes.of(bytes));
    }

    @Override
    void addBytes(Bytes value) {
      if (value.length() != width) {
        throw cannotHold(value.length() + " bytes", "");
      }
      values.append(value);
      countValue();
    }
  }
}
