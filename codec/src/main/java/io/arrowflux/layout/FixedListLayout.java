package io.arrowflux.layout;

import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Finish;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fixed-size list layout: validity, and as many elements for each row, null or not. */
public final class FixedListLayout extends ListLayout {
  final int listSize;

  public FixedListLayout(DataType type, int length, @Nullable Bitmap validity, Layout elements) {
    super(type, length, validity, elements);
    listSize = listSize(type);
  }

  private static int listSize(DataType type) {
    return ((DataType.FixedSizeList) type).size();
  }

  static Layout read(DataType type, int length, BufferSource source) {
    Bitmap validity = source.nextValidity(length);
    return new FixedListLayout(
        type,
        length,
        validity,
        LayoutKind.read(elementField(type), (long) length * listSize(type), source));
  }

  @Override
  public void write(BufferSink sink) {
    writeNodeAndValidity(sink);
    elements.write(sink);
  }

  @Override
  public int slotStart(int row) {
    return row * listSize;
  }

  @Override
  public int slotSize(int row) {
    return listSize;
  }

  @Override
  public Layout withChildren(List<Layout> others) {
    return new FixedListLayout(type, length, validity, others.get(0));
  }

  @Override
  public Layout slice(int from, int count, @Nullable Bitmap slicedValidity) {
    return new FixedListLayout(
        type, count, slicedValidity, elements.slice(from * listSize, count * listSize));
  }

  @Override
  public int repeatsUntil(int row) {
    if (validity != null) {
      return row + 1;
    }
    return listSize == 0
        ? length
        : Math.max(row + 1, elements.repeatsUntil(row * listSize) / listSize);
  }

  @Override
  long valueBytes() {
    return elements.ownBytes();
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
    void copyLists(ListLayout source, int from, int to) {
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
    public Layout build(@Nullable Bitmap validity, Layout builtElements, Finish finish) {
      return new FixedListLayout(field.type(), length(), validity, builtElements);
    }
  }
}
