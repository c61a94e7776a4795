package io.arrowflux.rows.mapping;

import io.arrowflux.column.Column;
import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.time.DateTimeException;
import java.time.YearMonth;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Values that are written as their {@code toString} and parsed again. */
record TextMapping(Class<?> javaType, Function<String, Object> parse) implements Mapping {
  static Character onlyCharacter(String text) {
    if (text.length() != 1) {
      throw new IllegalArgumentException("not one character");
    }
    return text.charAt(0);
  }

  @Override
  public DataType type() {
    return DataType.UTF8;
  }

  @Override
  public long append(ColumnBuilder column, Object value) {
    String text = value instanceof YearMonth month ? iso(month) : value.toString();
    column.appendString(text);
    return (long) Integer.BYTES + text.length();
  }

  @Override
  public @Nullable ValueReader reader(Field field) {
    DataType found = field.type();
    return found instanceof DataType.Utf8 ? this::read : null;
  }

  private Object read(Column column, int row, HeapAllowance heap) {
    String text = StringMapping.read(column, row, heap);
    try {
      return parse.apply(text);
    } catch (IllegalArgumentException | DateTimeException e) {
      throw Mapping.doesNotFit(text, javaType, "");
    }
  }

  /** YearMonth alone prints a year of five digits without the sign that its parser demands. */
  private static String iso(YearMonth month) {
    return (month.getYear() > 9999 ? "+" : "") + month;
  }
}
