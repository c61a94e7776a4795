package io.arrowflux.column;

import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.StructLayout;
import io.arrowflux.schema.Schema;
import java.util.List;

/**
 * A column of structs: a validity bitmap, and one child column per field. What a child holds in a
 * row where the struct is null means nothing.
 */
public final class StructColumn extends Column {
  private final List<Column> children;

  StructColumn(StructLayout struct) {
    super(struct);
    children = struct.children().stream().map(Column::over).toList();
  }

  /** The values of the field at a position. */
  public Column child(int index) {
    return children.get(index);
  }

  /**
   * The values of the field with a name.
   *
   * @throws ArrowException if no field or several have that name
   */
  public Column child(String name) {
    return child(Schema.of(type().children()).indexOf(name));
  }
}
