package io.arrowflux.column;

import io.arrowflux.column.internal.BufferSink;
import io.arrowflux.column.internal.BufferSource;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Finish;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import org.jspecify.annotations.Nullable;

/** The fixed-size list layout: validity, and as many elements for each row, null or not. */
final class FixedListColumn extends ListColumn {
  final int listSize;

  FixedListColumn(DataType type, int length, @Nullable Bitmap validity, Column elements) {
    super(type, length, validity, elements);
    listSize = listSize(type);
  }

  private static int listSize(DataType type) {
    return ((DataType.FixedSizeList) type).size();
  }

  static Column read(DataType type, int length, BufferSource source) {
    Bitmap validity = source.nextValidity(length);
    return new FixedListColumn(
        type,
        length,
        validity,
        Layout.read(elementField(type), (long) length * listSize(type), source));
  }

  @Override
  void write(BufferSink sink) {
    writeNodeAndValidity(sink);
    elements.write(sink);
  }

  @Override
  int slotStart(int row) {
    return row * listSize;
  }

  @Override
  int slotSize(int row) {
    return listSize;
  }

  @Override
  Column slice(int from, int count, @Nullable Bitmap slicedValidity) {
    return new FixedListColumn(
        type, count, slicedValidity, elements.slice(from * listSize, count * listSize));
  }

  @Override
  int repeatsUntil(int row) {
    if (validity != null) {
      return row + 1;
    }
    return listSize == 0
        ? length
        : Math.max(row + 1, elements.repeatsUntil(row * listSize) / listSize);
  }

  @Override
  long valueBytes() {
    return elements.byteSize();
  }

  static final class Builder extends ListBuilder {
    private final int listSize;

    Builder(Field field) {
      super(field);
      listSize = listSize(field.type());
    }

    @Override
    void addSlot(int size) {
      if (size != listSize) {
        throw cannotHold("a list of " + size, "");
      }
    }

    @Override
    void addFillerElements() {
      for (int i = 0; i < listSize; i++) {
        elements.addFiller();
      }
    }

    @Override
    void copyLists(ListColumn source, int from, int to) {
      elements.copy(source.elements, from * listSize, to * listSize);
    }

    @Override
    void reserveSlots(int rows) {
      elements.reserve((int) Math.min(Integer.MAX_VALUE, (long) rows * listSize));
    }

    @Override
    int truncateLists(int rows, int settledElements) {
      return rows * listSize;
    }

    @Override
    Column build(@Nullable Bitmap validity, Column builtElements, Finish finish) {
      return new FixedListColumn(field.type(), length(), validity, builtElements);
    }
  }
}
