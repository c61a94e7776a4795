package io.arrowflux.column;

import io.arrowflux.layout.ListLayout;
import java.util.Objects;

/**
 * A column of lists of any kind, or of maps, whose entries are a {@link StructColumn}. The elements
 * of all rows lie in one column, so they can be read without boxing, or into an array that is
 * reused:
 *
 * <pre>{@code
 * lists.elements().copyTo(lists.start(row), floats, 0, lists.size(row));
 * }</pre>
 */
public final class ListColumn extends Column {
  private final ListLayout lists;
  private final Column elements;

  ListColumn(ListLayout lists) {
    super(lists);
    this.lists = lists;
    elements = over(lists.elements);
  }

  /** The column that holds the elements of all rows. It may also hold elements that no row uses. */
  public Column elements() {
    return elements;
  }

  /** Where in {@link #elements} a row starts. */
  public int start(int row) {
    return lists.slotStart(Objects.checkIndex(row, length()));
  }

  /** How many elements a row has; 0 if it is null. */
  public int size(int row) {
    return isNull(row) ? 0 : lists.slotSize(row);
  }
}
