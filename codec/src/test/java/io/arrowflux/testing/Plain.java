package io.arrowflux.testing;

import io.arrowflux.column.Column;
import io.arrowflux.column.DictionaryColumn;
import io.arrowflux.column.ListColumn;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.column.RunEndColumn;
import io.arrowflux.column.StructColumn;
import io.arrowflux.column.UnionColumn;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Batches as plain lists, which compare with {@code equals}. Bytes become {@link Hex}, structs and
 * map entries become lists, and a union's value that is not null becomes a variant.
 */
public final class Plain {
  /** Bytes as a value. */
  public record Hex(String digits) {}

  private Plain() {}

  public static List<List<Object>> rows(List<RecordBatch> batches) {
    return batches.stream().flatMap(batch -> rows(batch).stream()).toList();
  }

  public static List<List<Object>> rows(RecordBatch batch) {
    return IntStream.range(0, batch.rowCount())
        .mapToObj(row -> batch.columns().stream().map(column -> value(column, row)).toList())
        .toList();
  }

  public static List<Object> values(Column column) {
    return IntStream.range(0, column.length()).mapToObj(row -> value(column, row)).toList();
  }

  /** The plain form of a value that a builder takes. */
  public static Object of(Object value) {
    if (value instanceof byte[] bytes) {
      return new Hex(HexFormat.of().formatHex(bytes));
    } else if (value instanceof List<?> list) {
      return list.stream().map(Plain::of).toList();
    } else if (value instanceof UnionColumn.Variant variant) {
      Object chosen = of(variant.value());
      return chosen == null ? null : new UnionColumn.Variant(variant.child(), chosen);
    }
    return value;
  }

  private static Object value(Column column, int row) {
    if (column.isNull(row)) {
      return null;
    } else if (column instanceof DictionaryColumn encoded) {
      return value(encoded.dictionary(), encoded.indices().getInt(row));
    } else if (column instanceof RunEndColumn runs) {
      return value(runs.values(), runs.runOf(row));
    } else if (column instanceof UnionColumn union) {
      int child = union.childIndex(row);
      return new UnionColumn.Variant(child, value(union.child(child), union.childRow(row)));
    } else if (column instanceof ListColumn list) {
      return values(list.elements().slice(list.start(row), list.size(row)));
    } else if (column instanceof StructColumn struct) {
      return IntStream.range(0, struct.type().children().size())
          .mapToObj(child -> value(struct.child(child), row))
          .toList();
    }
    return of(column.get(row));
  }
}
