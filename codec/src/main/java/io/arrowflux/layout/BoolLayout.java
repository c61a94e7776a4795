package io.arrowflux.layout;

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
public final class BoolLayout extends Layout {
  public final Bitmap bits;

  public BoolLayout(DataType type, int length, @Nullable Bitmap validity, Bitmap bits) {
    super(type, length, validity);
    this.bits = bits;
  }

  static Layout read(DataType type, int length, BufferSource source) {
    Bitmap validity = source.nextValidity(length);
    return new BoolLayout(
        type,
        length,
        validity,
        new Bitmap(source.nextNumbers(Bitmap.byteLength(length), 1, "values")));
  }

  @Override
  public void write(BufferSink sink) {
    writeNodeAndValidity(sink);
    sink.buffer(valuesOnly());
  }

  @Override
  public Layout slice(int from, int count, @Nullable Bitmap slicedValidity) {
    return new BoolLayout(type, count, slicedValidity, bits.from(from));
  }

  @Override
  public Bytes valuesOnly() {
    return bits.toBytes(length);
  }

  @Override
  boolean hasLeasedBuffer() {
    return bits.isLeased();
  }

  @Override
  long valueBytes() {
    return Bitmap.byteLength(length);
  }

  @Override
  void appendValueKey(int row, BytesBuilder key) {
    key.appendByte(bits.get(row) ? 1 : 0);
  }

  public static final class Builder extends LayoutBuilder {
    private final BitmapBuilder bits = new BitmapBuilder();

    Builder(Field field) {
      super(field);
    }

    public LayoutBuilder appendBoolean(boolean value) {
      bits.append(value);
      return countValue();
    }

    public LayoutBuilder appendBooleans(boolean[] values, int from, int count) {
      bits.append(values, Objects.checkFromIndexSize(from, count, values.length), count);
      return countValues(count);
    }

    @Override
    void addEmptySlot() {
      bits.append(false);
    }

    @Override
    void copySlots(Layout source, int from, int to) {
      bits.append(((BoolLayout) source).bits, from, to);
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
    public Layout build(Finish finish) {
      return new BoolLayout(field.type(), length(), buildValidity(finish), bits.build(finish));
    }
  }
}
