package io.arrowflux.layout;

import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Finish;
import io.arrowflux.memory.Offsets;
import io.arrowflux.memory.OffsetsBuilder;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The list layout, which maps use too: validity, offsets, and the elements end to end. */
public final class OffsetListLayout extends ListLayout {
  public final Offsets offsets;

  public OffsetListLayout(
      DataType type, int length, @Nullable Bitmap validity, Offsets offsets, Layout elements) {
    super(type, length, validity, elements);
    this.offsets = offsets;
  }

  private static int offsetWidth(DataType type) {
    return type instanceof DataType.ListOf list && list.large() ? Long.BYTES : Integer.BYTES;
  }

  static Layout read(DataType type, int length, BufferSource source) {
    Bitmap validity = source.nextValidity(length);
    Offsets offsets = source.nextOffsets(length, offsetWidth(type));
    Layout elements = LayoutKind.read(elementField(type), source);
    offsets.check(length, elements.length, "elements");
    return new OffsetListLayout(type, length, validity, offsets, elements);
  }

  @Override
  void checkValues() {
    if (type instanceof DataType.MapOf
        && (elements.invalidCount() > 0 || entryPart(0).invalidCount() > 0)) {
      throw ArrowException.Kind.MALFORMED.because("a map has a null key");
    }
  }

  @Override
  public void write(BufferSink sink) {
    writeNodeAndValidity(sink);
    sink.buffer(offsets.rebased(length));
    ownElements().write(sink);
  }

  @Override
  public int slotStart(int row) {
    return offsets.get(row);
  }

  @Override
  public int slotSize(int row) {
    return offsets.get(row + 1) - offsets.get(row);
  }

  @Override
  public Layout withChildren(List<Layout> others) {
    return new OffsetListLayout(type, length, validity, offsets, others.get(0));
  }

  @Override
  public Layout slice(int from, int count, @Nullable Bitmap slicedValidity) {
    return new OffsetListLayout(
        type, count, slicedValidity, offsets.slice(from, count + 1), elements);
  }

  @Override
  boolean hasLeasedBuffer() {
    return offsets.bytes().isLeased();
  }

  @Override
  long valueBytes() {
    return (long) length * offsets.width() + ownElements().ownBytes();
  }

  public Layout ownElements() {
    return elements.slice(offsets.get(0), offsets.get(length) - offsets.get(0));
  }

  private Layout entryPart(int index) {
    return ((StructLayout) elements).child(index);
  }

  public static final class Builder extends ListBuilder {
    private final OffsetsBuilder offsets;

    Builder(Field field) {
      super(field);
      offsets = new OffsetsBuilder(offsetWidth(field.type()));
    }

    @Override
    void addSlot(int size) {
      offsets.append(size);
    }

    @Override
    void copyLists(ListLayout source, int from, int to) {
      Offsets sourceOffsets = ((OffsetListLayout) source).offsets;
      offsets.append(sourceOffsets, from, to);
      elements.copy(source.elements, sourceOffsets.get(from), sourceOffsets.get(to));
    }

    @Override
    void reserveSlots(int rows) {
      offsets.reserve(rows);
    }

    @Override
    int truncateLists(int rows, int settledElements) {
      offsets.truncate(rows);
      return offsets.end();
    }

    @Override
    public Layout build(@Nullable Bitmap validity, Layout builtElements, Finish finish) {
      return new OffsetListLayout(
          field.type(), length(), validity, offsets.build(finish), builtElements);
    }
  }
}
