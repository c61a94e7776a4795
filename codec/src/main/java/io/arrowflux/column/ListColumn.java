package io.arrowflux.column;

import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.BytesBuilder;
import io.arrowflux.memory.Finish;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.Collection;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A column of lists of any kind, or of maps, whose entries are a {@link StructColumn}. The elements
 * of all rows lie in one column, so they can be read without boxing.
 */
public abstract sealed class ListColumn extends Column
    permits OffsetListColumn, ListViewColumn, FixedListColumn {
  final Column elements;

  ListColumn(DataType type, int length, @Nullable Bitmap validity, Column elements) {
    super(type, length, validity);
    this.elements = elements;
  }

  static Field elementField(DataType type) {
    return type.children().get(0);
  }

  /** The column in which the rows' elements lie. It may hold others too. */
  public final Column elements() {
    return elements;
  }

  /** Where in {@link #elements} a row starts. */
  public final int start(int row) {
    return slotStart(Objects.checkIndex(row, length));
  }

  /** How many elements a row has; 0 if it is null. */
  public final int size(int row) {
    return isNull(row) ? 0 : slotSize(row);
  }

  abstract int slotStart(int row);

  abstract int slotSize(int row);

  @Override
  Object value(int row) {
    return new ValueList(elements, slotStart(row), slotSize(row));
  }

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

  abstract static class ListBuilder extends ColumnBuilder {
    final ColumnBuilder elements;

    /** How many elements belong to finished rows. */
    private int settled;

    ListBuilder(Field field) {
      super(field);
      elements = Layout.builder(elementField(field.type()));
    }

    /** Records a row of the last {@code size} elements. */
    abstract void addSlot(int size);

    abstract void copyLists(ListColumn source, int from, int to);

    abstract Column build(@Nullable Bitmap validity, Column builtElements, Finish finish);

    /** Adds the elements that a null row has. */
    void addFillerElements() {}

    void addElements(Object value) {
      if (!(value instanceof Collection<?> values)) {
        throw cannotHold(value);
      }
      values.forEach(element -> appendTo(elements, element));
    }

    @Override
    public final ColumnBuilder child(int index) {
      Objects.checkIndex(index, 1);
      return elements;
    }

    @Override
    public final ColumnBuilder endValue() {
      settle();
      return countValue();
    }

    @Override
    final void addValue(Object value) {
      requireLength(elements, settled);
      addElements(value);
      endValue();
    }

    @Override
    final void addEmptySlot() {
      requireLength(elements, settled);
      addFillerElements();
      settle();
    }

    @Override
    final void copySlots(Column source, int from, int to) {
      requireLength(elements, settled);
      copyLists((ListColumn) source, from, to);
      settled = elements.length();
    }

    @Override
    final Column build(Finish finish) {
      requireLength(elements, settled);
      return build(buildValidity(finish), elements.build(finish), finish);
    }

    private void settle() {
      addSlot(elements.length() - settled);
      settled = elements.length();
    }
  }
}
