package io.arrowflux.compute;

import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.LayoutBuilder;
import io.arrowflux.layout.LayoutKind;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.math.RoundingMode;
import java.util.Objects;

/**
 * Casts the columns of one type to a field. It first tries the whole column at once. If that has no
 * loop for the types, or meets a value that does not fit, it goes row by row, which looks only at
 * the values that rows really have and names the first that fails.
 */
public final class Cast {
  private final Field target;
  private final RoundingMode rounding;
  private final RowCast rows;

  /**
   * @throws ArrowException if the types can never convert
   */
  public Cast(DataType from, Field target, RoundingMode rounding) {
    this.target = target;
    this.rounding = Objects.requireNonNull(rounding, "rounding");
    rows = new RowCasts(rounding).of(from, target);
  }

  /** An exact cast to a nullable field. */
  public static Layout to(DataType type, Layout column) {
    return column.type.equals(type)
        ? column
        : new Cast(column.type, Field.nullable("", type), RoundingMode.UNNECESSARY)
            .apply(column, 0);
  }

  /** Errors count rows from {@code firstRow}. */
  public Layout apply(Layout column, long firstRow) {
    Layout whole = new ColumnCasts(rounding).cast(column, target);
    if (whole != null) {
      return whole;
    }
    LayoutBuilder builder = LayoutKind.builder(target).reserve(column.length);
    int row = 0;
    try {
      for (; row < column.length; row++) {
        rows.append(column, row, builder);
      }
    } catch (RowCast.Failure failure) {
      throw failure.inRow(firstRow + row);
    }
    return builder.build();
  }
}
