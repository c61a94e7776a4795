package io.arrowflux.layout;

import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.BytesBuilder;
import io.arrowflux.memory.Finish;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import org.jspecify.annotations.Nullable;

/** The null layout: a length, and no buffers. */
public final class NullLayout extends Layout {
  public NullLayout(DataType type, int length) {
    super(type, length, null);
  }

  @SuppressWarnings("unused") // every layout's reader has this signature
  static Layout read(DataType type, int length, BufferSource source) {
    return new NullLayout(type, length);
  }

  @Override
  public void write(BufferSink sink) {
    sink.node(length, length);
  }

  @Override
  public boolean isNull(int row) {

    return true;
  }

  @Override
  public boolean hasOwnNulls() {
    return false;
  }

  @Override
  public int nullCount() {
    return length;
  }

  @Override
  public Layout slice(int from, int count, @Nullable Bitmap slicedValidity) {
    return new NullLayout(type, count);
  }

  @Override
  public int repeatsUntil(int row) {
    return length;
  }

  @Override
  long valueBytes() {
    return 0;
  }

  @Override
  void appendValueKey(int row, BytesBuilder key) {}

  static final class Builder extends LayoutBuilder {
    Builder(Field field) {
      super(field);
    }

    @Override
    void addNull() {
      countValue();
    }

    @Override
    void addEmptySlot() {}

    @Override
    void copySlots(Layout source, int from, int to) {}

    @Override
    void reserveSlots(int rows) {}

    @Override
    void truncateSlots(int rows) {}

    @Override
    public Layout build(Finish finish) {
      return new NullLayout(field.type(), length());
    }
  }
}
