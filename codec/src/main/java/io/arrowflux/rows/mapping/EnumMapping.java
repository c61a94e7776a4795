package io.arrowflux.rows.mapping;

import io.arrowflux.column.Column;
import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.column.DictionaryColumn;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Enums, by name. All batches share one dictionary of all constants, so it is sent once. */
final class EnumMapping implements Mapping {
  /** A class file has no room for more constants than int16 can number. */
  private static final DataType.Dictionary TYPE =
      DataType.dictionaryOf(DataType.INT16, DataType.UTF8);

  private final Class<?> javaType;
  private final Map<String, Object> byName = new LinkedHashMap<>();

  /** For each constant, a column of one row that holds it. */
  private final Column[] byOrdinal;

  EnumMapping(Class<?> javaType, View view) {
    this.javaType = javaType;
    for (Object constant : javaType.getEnumConstants()) {
      String name = view.constant((Enum<?>) constant);
      if (byName.put(name, constant) != null) {
        throw new IllegalArgumentException("two constants are named \"" + name + "\"");
      }
    }
    Column all =
        DictionaryColumn.of(
            TYPE,
            Column.of(TYPE.indices(), IntStream.range(0, byName.size()).boxed().toArray()),
            Column.of(TYPE.values(), byName.keySet().toArray()));
    byOrdinal =
        IntStream.range(0, all.length()).mapToObj(row -> all.slice(row, 1)).toArray(Column[]::new);
  }

  @Override
  public DataType type() {
    return TYPE;
  }

  @Override
  @SuppressWarnings("EnumOrdinal") // only a position in this class's own array
  public long append(ColumnBuilder column, Object value) {
    column.appendRows(byOrdinal[((Enum<?>) value).ordinal()], 0, 1);
    return Short.BYTES;
  }

  @Override
  public @Nullable ValueReader reader(Field field) {
    return new TextMapping(javaType, this::constant).reader(field);
  }

  private Object constant(String name) {
    Object constant = byName.get(name);
    if (constant == null) {
      throw new IllegalArgumentException("no such constant");
    }
    return constant;
  }
}
