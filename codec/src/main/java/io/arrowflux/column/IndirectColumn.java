package io.arrowflux.column;

import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.BytesBuilder;
import io.arrowflux.schema.DataType;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A column whose every row stands for a row of another column, which answers for it. */
abstract sealed class IndirectColumn extends Column
    permits DictionaryColumn, RunEndColumn, UnionColumn {
  IndirectColumn(DataType type, int length, @Nullable Bitmap validity) {
    super(type, length, validity);
  }

  abstract Column target(int row);

  abstract int targetRow(int row);

  @Override
  public final boolean isNull(int row) {
    return super.isNull(row) || target(row).isNull(targetRow(row));
  }

  @Override
  public int nullCount() {
    return (int) IntStream.range(0, length).filter(this::isNull).count();
  }

  @Override
  public final boolean getBoolean(int row) {
    return targetOfValue(row).getBoolean(targetRow(row));
  }

  @Override
  public final long getLong(int row) {
    return targetOfValue(row).getLong(targetRow(row));
  }

  @Override
  public final long getUnsignedLong(int row) {
    return targetOfValue(row).getUnsignedLong(targetRow(row));
  }

  @Override
  public final double getDouble(int row) {
    return targetOfValue(row).getDouble(targetRow(row));
  }

  @Override
  public final byte @Nullable [] getBytes(int row) {
    return isNull(row) ? null : target(row).getBytes(targetRow(row));
  }

  @Override
  final Bytes bytesOf(int row) {
    return target(row).bytesOf(targetRow(row));
  }

  @Override
  final float floatAt(int row) {
    return target(row).floatAt(targetRow(row));
  }

  @Override
  final Object value(int row) {
    return target(row).value(targetRow(row));
  }

  @Override
  final void appendKey(int row, BytesBuilder key) {
    key.appendByte(isNull(row) ? 0 : 1);
    if (!isNull(row)) {
      appendValueKey(row, key);
    }
  }

  @Override
  void appendValueKey(int row, BytesBuilder key) {
    target(row).appendValueKey(targetRow(row), key);
  }

  private Column targetOfValue(int row) {
    if (isNull(row)) {
      throw isNullError(row);
    }
    return target(row);
  }
}
