package io.arrowflux.testing;

import io.arrowflux.column.Column;
import io.arrowflux.column.DictionaryColumn;
import io.arrowflux.column.ListColumn;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.column.RunEndColumn;
import io.arrowflux.column.StructColumn;
import io.arrowflux.column.UnionColumn;
import io.arrowflux.schema.DataType;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * Batches as plain lists, which compare with {@code equals}. Bytes become {@link Hex}, structs and
 * map entries become lists, and a union's value that is not null becomes a variant.
 */
public final class Plain {
  /** Bytes as a value. */
  public record Hex(String digits) {}

  private static final Plain NATURAL = new Plain((column, row) -> of(column.get(row)));
  private static final Plain COUNTED = new Plain(Plain::countedValue);

  private final BiFunction<Column, Integer, Object> flatValue;

  private Plain(BiFunction<Column, Integer, Object> flatValue) {
    this.flatValue = flatValue;
  }

  public static List<List<Object>> rows(List<RecordBatch> batches) {
    return batches.stream().flatMap(batch -> rows(batch).stream()).toList();
  }

  public static List<List<Object>> rows(RecordBatch batch) {
    return NATURAL.rowsOf(batch);
  }

  public static List<Object> values(Column column) {
    return NATURAL.valuesOf(column);
  }

  /**
   * The values through the primitive getters: integers and temporal counts as BigInteger, and
   * floating point as Double.
   */
  public static List<Object> counted(Column column) {
    return COUNTED.valuesOf(column);
  }

  /** The rows in the form of {@link #counted}. */
  public static List<List<Object>> countedRows(RecordBatch batch) {
    return COUNTED.rowsOf(batch);
  }

  /** Whether {@link Column#getLong} reads a type. */
  public static boolean isCounted(DataType type) {
    return type instanceof DataType.Int
        || type instanceof DataType.Date
        || type instanceof DataType.Time
        || type instanceof DataType.Timestamp
        || type instanceof DataType.Duration;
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

  private static Object countedValue(Column column, int row) {
    DataType type = column.type();
    if (type.equals(DataType.UINT64)) {
      return new BigInteger(Long.toUnsignedString(column.getUnsignedLong(row)));
    } else if (isCounted(type)) {
      return BigInteger.valueOf(column.getLong(row));
    } else if (type instanceof DataType.FloatingPoint) {
      return column.getDouble(row);
    }
    return type instanceof DataType.Bool ? (Object) column.getBoolean(row) : of(column.get(row));
  }

  private List<List<Object>> rowsOf(RecordBatch batch) {
    return IntStream.range(0, batch.rowCount())
        .mapToObj(row -> batch.columns().stream().map(column -> value(column, row)).toList())
        .toList();
  }

  private List<Object> valuesOf(Column column) {
    return IntStream.range(0, column.length()).mapToObj(row -> value(column, row)).toList();
  }

  private Object value(Column column, int row) {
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
      return valuesOf(list.elements().slice(list.start(row), list.size(row)));
    } else if (column instanceof StructColumn struct) {
      return IntStream.range(0, struct.type().children().size())
          .mapToObj(child -> value(struct.child(child), row))
          .toList();
    }
    return flatValue.apply(column, row);
  }
}
