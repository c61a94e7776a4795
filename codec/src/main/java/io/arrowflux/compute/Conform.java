package io.arrowflux.compute;

import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.NullLayout;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Converts batches from one schema to another: it matches columns by name, and casts them. */
public final class Conform {
  private static final int MISSING = -1;

  private final int[] positions;
  private final List<Cast> casts = new ArrayList<>();

  /** Fails now if no batch of the source schema could be converted. */
  public Conform(Schema source, Schema target, RoundingMode rounding) {

    positions = match(source.fields(), target.fields());
    for (int i = 0; i < positions.length; i++) {
      Field from =
          positions[i] == MISSING ? Field.nullable("", DataType.NULL) : source.field(positions[i]);
      casts.add(new Cast(from.type(), target.field(i), rounding));
    }
  }

  /** For each wanted field, its position among those found, or a negative number if it has none. */
  static int[] match(List<Field> found, List<Field> wanted) {
    if (found.stream()
        .map(Field::name)
        .toList()
        .equals(wanted.stream().map(Field::name).toList())) {
      return IntStream.range(0, found.size()).toArray(); // even if names repeat
    }
    Schema byName = Schema.of(found);
    return wanted.stream().mapToInt(field -> positionOf(field, byName)).toArray();
  }

  /** Errors count rows from {@code firstRow}. */
  public List<Layout> apply(IntFunction<Layout> source, int rows, long firstRow) {
    List<Layout> columns = new ArrayList<>();
    for (int i = 0; i < positions.length; i++) {
      Layout column =
          positions[i] == MISSING
              ? new NullLayout(DataType.NULL, rows)
              : source.apply(positions[i]);
      columns.add(casts.get(i).apply(column, firstRow));
    }
    return columns;
  }

  private static int positionOf(Field wanted, Schema found) {
    try {
      return wanted.nullable() && !found.contains(wanted.name())
          ? MISSING
          : found.indexOf(wanted.name());
    } catch (ArrowException e) {
      throw e.inField(wanted.name());
    }
  }
}
