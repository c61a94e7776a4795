package io.arrowflux.layout;

import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.BytesBuilder;
import io.arrowflux.memory.Finish;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Lists of any kind, and maps. The elements of all rows lie in one layout. */
public abstract sealed class ListLayout extends Layout
    permits OffsetListLayout, ListViewLayout, FixedListLayout {
  public final Layout elements;

  ListLayout(DataType type, int length, @Nullable Bitmap validity, Layout elements) {
    super(type, length, validity);
    this.elements = elements;
  }

  public static Field elementField(DataType type) {
    return type.children().get(0);
  }

  /** How many elements a row has; 0 if it is null. */
  public final int size(int row) {
    return isNull(row) ? 0 : slotSize(row);
  }

  @Override
  public final List<Layout> children() {
    return List.of(elements);
  }

  public abstract int slotStart(int row);

  public abstract int slotSize(int row);

  /** Each run of equal elements gives its key once, and then where it ends. */
  @Override
  final void appendValueKey(int row, BytesBuilder key) {
    int start = slotStart(row);
    int size = slotSize(row);
    key.appendInt(size);
    int runKey = key.length();
    for (int done = 0; done < size; ) {
      int nextKey = key.length();
      elements.appendKey(start + done, key);
      if (done > 0 && key.endsWithCopyOf(runKey, nextKey - Integer.BYTES, nextKey)) {
        key.truncate(nextKey - Integer.BYTES);
      } else {
        runKey = nextKey;
      }
      done = Math.min(size, elements.repeatsUntil(start + done) - start);
      key.appendInt(done);
    }
  }

  public abstract static class ListBuilder extends LayoutBuilder {
    final LayoutBuilder elements;

    /** How many elements belong to finished rows. */
    private int settled;

    ListBuilder(Field field) {
      super(field);
      elements = LayoutKind.builder(elementField(field.type()));
    }

    /** Records a row of the last {@code size} elements. */
    abstract void addSlot(int size);

    abstract void copyLists(ListLayout source, int from, int to);

    public abstract Layout build(@Nullable Bitmap validity, Layout builtElements, Finish finish);

    /** Keeps the slots of the first rows, and returns how many of the elements must stay. */
    abstract int truncateLists(int rows, int settledElements);

    /** Adds the elements that a null row has. */
    void addFillerElements() {}

    /** Guards against a list that was begun and not ended. */
    public final void requireBetweenRows() {
      requireLength(elements, settled);
    }

    @Override
    public final LayoutBuilder child(int index) {
      Objects.checkIndex(index, 1);
      return elements;
    }

    @Override
    public final LayoutBuilder endValue() {
      try {
        settle();
      } catch (ArrowException e) {
        truncate(length());
        throw e;
      }
      return countValue();
    }

    @Override
    final void addEmptySlot() {
      requireBetweenRows();
      addFillerElements();
      settle();
    }

    @Override
    final void copySlots(Layout source, int from, int to) {
      requireBetweenRows();
      copyLists((ListLayout) source, from, to);
      settled = elements.length();
    }

    @Override
    final void truncateSlots(int rows) {
      settled = truncateLists(rows, settled);
      elements.truncate(settled);
    }

    @Override
    public final Layout build(Finish finish) {
      requireBetweenRows();
      return build(buildValidity(finish), elements.build(finish), finish);
    }

    private void settle() {
      addSlot(elements.length() - settled);
      settled = elements.length();
    }
  }
}
