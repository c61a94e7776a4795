package io.arrowflux.column;

import io.arrowflux.layout.Layout;
import java.util.AbstractList;
import java.util.Objects;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** A range of a column as a read-only list, whose elements are made as they are read. */
final class ValueList extends AbstractList<@Nullable Object> implements RandomAccess {
  private final Layout column;
  private final int start;
  private final int size;

  ValueList(Layout column, int start, int size) {
    this.column = column;
    this.start = start;
    this.size = size;
  }

  @Override
  public @Nullable Object get(int index) {
    return Naturals.get(column, start + Objects.checkIndex(index, size));
  }

  @Override
  public int size() {
    return size;
  }
}
