package io.arrowflux.column;

import io.arrowflux.layout.UnionLayout;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A column in which each row has a value of one of several children. The getters give it. */
public final class UnionColumn extends Column {
  /**
   * What a {@link ColumnBuilder} takes for a union.
   *
   * @param child the position of the child that the value belongs to
   * @param value a natural value of that child's type
   */
  public record Variant(int child, @Nullable Object value) {}

  private final UnionLayout union;
  private final List<Column> children;

  UnionColumn(UnionLayout union) {
    super(union);
    this.union = union;
    children = union.children().stream().map(Column::over).toList();
  }

  /** The child at a position. */
  public Column child(int index) {
    return children.get(index);
  }

  /** The position of the child that holds a row's value. */
  public int childIndex(int row) {
    return union.childIndex(row);
  }

  /** Where in its child a row's value lies. */
  public int childRow(int row) {
    return union.targetRow(Objects.checkIndex(row, length()));
  }
}
