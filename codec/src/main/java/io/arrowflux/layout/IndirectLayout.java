package io.arrowflux.layout;

import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.BytesBuilder;
import io.arrowflux.schema.DataType;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A column in which each row refers to a row of another column, which supplies the value. */
public abstract sealed class IndirectLayout extends Layout
    permits DictionaryLayout, RunEndLayout, UnionLayout {
  IndirectLayout(DataType type, int length, @Nullable Bitmap validity) {
    super(type, length, validity);
  }

  public abstract Layout target(int row);

  public abstract int targetRow(int row);

  @Override
  public final boolean isNull(int row) {
    return super.isNull(row) || target(row).isNull(targetRow(row));
  }

  @Override
  public boolean hasOwnNulls() {
    return false;
  }

  @Override
  public int nullCount() {
    return (int) IntStream.range(0, length).filter(this::isNull).count();
  }

  @Override
  public final Bytes bytesOf(int row) {
    return target(row).bytesOf(targetRow(row));
  }

  @Override
  public final void appendKey(int row, BytesBuilder key) {
    key.appendByte(isNull(row) ? 0 : 1);
    if (!isNull(row)) {
      appendValueKey(row, key);
    }
  }

  @Override
  void appendValueKey(int row, BytesBuilder key) {
    target(row).appendValueKey(targetRow(row), key);
  }
}
