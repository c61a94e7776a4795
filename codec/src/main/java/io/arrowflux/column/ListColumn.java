package io.arrowflux.column;

import io.arrowflux.error.ArrowException;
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
 * of all rows lie in one column, so they can be read without boxing, or into an array that is
 * reused:
 *
 * <pre>{@code
 * lists.elements().copyTo(lists.start(row), floats, 0, lists.size(row));
 * }</pre>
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

    /** Keeps the slots of the first rows, and returns how many of the elements must stay. */
    abstract int truncateLists(int rows, int settledElements);

    /** Adds the elements that a null row has. */
    void addFillerElements() {}

    void addElements(Object value) {
      if (value instanceof Collection<?> values) {
        values.forEach(element -> appendTo(elements, element));
        return;
      }
      boolean added;
      try {
        added = addArray(value);
      } catch (ArrowException e) {
        throw named(e);
      }
      if (!added) {
        throw cannotHold(value);
      }
    }

    private boolean addArray(Object value) {
      if (value instanceof long[] array) {
        elements.appendLongs(array, 0, array.length);
      } else if (value instanceof int[] array) {
        elements.appendInts(array, 0, array.length);
      } else if (value instanceof double[] array) {
        elements.appendDoubles(array, 0, array.length);
      } else if (value instanceof float[] array) {
        elements.appendFloats(array, 0, array.length);
      } else if (value instanceof boolean[] array) {
        elements.appendBooleans(array, 0, array.length);
      } else {
        return false;
      }
      return true;
    }

    @Override
    public final ColumnBuilder child(int index) {
      Objects.checkIndex(index, 1);
      return elements;
    }

    @Override
    public final ColumnBuilder endValue() {
      try {
        settle();
      } catch (ArrowException e) {
        truncate(length());
        throw e;
      }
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
    final void truncateSlots(int rows) {
      settled = truncateLists(rows, settled);
      elements.truncate(settled);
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
