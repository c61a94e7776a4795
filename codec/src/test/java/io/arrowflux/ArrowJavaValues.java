package io.arrowflux;

import io.arrowflux.column.CalendarInterval;
import io.arrowflux.column.UnionColumn;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.Plain;
import io.arrowflux.testing.RandomTypes;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.IntervalDayVector;
import org.apache.arrow.vector.IntervalYearVector;
import org.apache.arrow.vector.PeriodDuration;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.BaseListVector;
import org.apache.arrow.vector.complex.DenseUnionVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.complex.LargeListViewVector;
import org.apache.arrow.vector.complex.ListViewVector;
import org.apache.arrow.vector.complex.RunEndEncodedVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;

/** Arrow Java's vectors in the form of {@link Plain#counted}. */
final class ArrowJavaValues {
  private final DictionaryProvider dictionaries;

  ArrowJavaValues(DictionaryProvider dictionaries) {
    this.dictionaries = dictionaries;
  }

  /** Leaves out what Arrow Java lacks. Of unions it reads only dense ones with flat children. */
  static boolean supports(DataType type) {
    return !(type instanceof DataType.Decimal decimal && decimal.bitWidth() < 128)
        && (!(type instanceof DataType.Union union) || supportsUnion(union))
        && !(type instanceof DataType.FixedSizeList list && list.size() == 0)
        && !type.equals(new DataType.FixedSizeBinary(0));
  }

  private static boolean supportsUnion(DataType.Union union) {
    return union.dense()
        && union.typeIds().equals(union.typeIds().stream().sorted().toList())
        && union.children().stream().allMatch(child -> RandomTypes.FLAT.contains(child.type()));
  }

  List<List<Object>> rows(Schema schema, VectorSchemaRoot root) {
    return IntStream.range(0, root.getRowCount())
        .mapToObj(row -> struct(schema.fields(), root.getFieldVectors(), row))
        .toList();
  }

  private List<Object> struct(List<Field> fields, List<FieldVector> vectors, int row) {
    return IntStream.range(0, fields.size())
        .mapToObj(i -> value(fields.get(i).type(), vectors.get(i), row))
        .toList();
  }

  private Object value(DataType type, FieldVector vector, int row) {
    if (vector instanceof RunEndEncodedVector runs) {
      return value(
          type.children().get(1).type(), runs.getValuesVector(), runs.getPhysicalIndex(row));
    } else if (vector instanceof DenseUnionVector union) {
      int child = ((DataType.Union) type).typeIds().indexOf((int) union.getTypeId(row));
      var chosen = (FieldVector) union.getVectorByType(union.getTypeId(row));
      return Plain.of(
          new UnionColumn.Variant(
              child, value(type.children().get(child).type(), chosen, union.getOffset(row))));
    } else if (vector.isNull(row)) {
      return null;
    } else if (type instanceof DataType.Dictionary encoded) {
      FieldVector values =
          dictionaries.lookup(vector.getField().getDictionary().getId()).getVector();
      return value(encoded.values(), values, (int) ((BaseIntVector) vector).getValueAsLong(row));
    } else if (type instanceof DataType.Struct struct) {
      return struct(struct.children(), vector.getChildrenFromFields(), row);
    } else if (!type.children().isEmpty()) {
      return elementRows(vector, row)
          .mapToObj(
              i ->
                  value(
                      type.children().get(0).type(),
                      vector.getChildrenFromFields().get(0),
                      (int) i))
          .toList();
    }
    return flat(type, vector, row);
  }

  private static LongStream elementRows(FieldVector vector, int row) {
    if (vector instanceof LargeListVector list) {
      return LongStream.range(list.getElementStartIndex(row), list.getElementEndIndex(row));
    } else if (vector instanceof LargeListViewVector list) {
      return counted(
          list.getOffsetBuffer().getLong(8L * row), list.getSizeBuffer().getLong(8L * row));
    } else if (vector instanceof ListViewVector list) {
      return counted(
          list.getOffsetBuffer().getInt(4L * row), list.getSizeBuffer().getInt(4L * row));
    }
    var list = (BaseListVector) vector;
    return LongStream.range(list.getElementStartIndex(row), list.getElementEndIndex(row));
  }

  private static LongStream counted(long first, long count) {
    return LongStream.range(first, first + count);
  }

  private static Object flat(DataType type, FieldVector vector, int row) {
    if (vector instanceof UInt8Vector unsigned) {
      return unsigned.getObjectNoOverflow(row);
    } else if (vector instanceof BaseIntVector integers) {
      return BigInteger.valueOf(integers.getValueAsLong(row));
    } else if (vector instanceof FloatingPointVector numbers) {
      return numbers.getValueAsDouble(row);
    } else if (type instanceof DataType.Interval) {
      return interval(vector, row);
    } else if (Plain.isCounted(type)) {
      long width = ((BaseFixedWidthVector) vector).getTypeWidth();
      return BigInteger.valueOf(
          width == Long.BYTES
              ? vector.getDataBuffer().getLong(width * row)
              : vector.getDataBuffer().getInt(width * row));
    }
    return type instanceof DataType.Utf8
        ? vector.getObject(row).toString()
        : Plain.of(vector.getObject(row));
  }

  @SuppressWarnings("JavaPeriodGetDays") // the months are taken too
  private static CalendarInterval interval(FieldVector vector, int row) {
    if (vector instanceof IntervalYearVector months) {
      return new CalendarInterval(months.get(row), 0, 0);
    } else if (vector instanceof IntervalDayVector) {
      return new CalendarInterval(
          0,
          IntervalDayVector.getDays(vector.getDataBuffer(), row),
          IntervalDayVector.getMilliseconds(vector.getDataBuffer(), row) * 1_000_000L);
    }
    var parts = (PeriodDuration) vector.getObject(row);
    return new CalendarInterval(
        (int) parts.getPeriod().toTotalMonths(),
        parts.getPeriod().getDays(),
        parts.getDuration().toNanos());
  }
}
