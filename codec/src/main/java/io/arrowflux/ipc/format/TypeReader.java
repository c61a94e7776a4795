package io.arrowflux.ipc.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.arrowflux.error.ArrowException;
import io.arrowflux.flatbuf.FlatReader;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.TimeUnit;
import java.util.List;
import java.util.stream.IntStream;

/** Reads the table of one type. Impossible parameters throw {@link IllegalArgumentException}. */
final class TypeReader {
  private final FlatReader reader;
  private final int table;
  private final Expansion expansion;

  TypeReader(FlatReader reader, int table, Expansion expansion) {
    this.reader = reader;
    this.table = table;
    this.expansion = expansion;
  }

  DataType read(int tag, List<Field> children) {
    if (tag >= SchemaSlots.TYPE_TAGS.size()) {
      throw ArrowException.Kind.UNSUPPORTED.because(
          "type %d is from a later version of the format", tag);
    }
    DataType type = read(SchemaSlots.TYPE_TAGS.get(tag), children);
    if (type.children().size() != children.size()) {
      throw new IllegalArgumentException(
          "expected " + type.children().size() + " children, found " + children.size());
    }
    return type;
  }

  DataType.Int integer() {
    return new DataType.Int(
        i32(SchemaSlots.INT_BIT_WIDTH), reader.getBool(table, SchemaSlots.INT_SIGNED, false));
  }

  private DataType read(SchemaSlots.TypeTag tag, List<Field> children) {
    return switch (tag) {
      case NONE -> throw new IllegalArgumentException("the field has no type");
      case NULL -> DataType.NULL;
      case BOOL -> DataType.BOOL;
      case INT -> integer();
      case FLOATING_POINT ->
          new DataType.FloatingPoint(
              choice(SchemaSlots.FLOAT_PRECISION, 0, SchemaSlots.FLOAT_BIT_WIDTHS));
      case DECIMAL ->
          new DataType.Decimal(
              i32(SchemaSlots.DECIMAL_PRECISION),
              i32(SchemaSlots.DECIMAL_SCALE),
              reader.getI32(
                  table, SchemaSlots.DECIMAL_BIT_WIDTH, SchemaSlots.DECIMAL_DEFAULT_BIT_WIDTH));
      case DATE ->
          new DataType.Date(
              choice(SchemaSlots.UNIT, SchemaSlots.MILLISECOND_UNIT, SchemaSlots.DATE_BIT_WIDTHS));
      case TIME -> time();
      case TIMESTAMP ->
          new DataType.Timestamp(
              timeUnit(0),
              new String(expansion.readText(reader, table, SchemaSlots.TIMESTAMP_TIMEZONE), UTF_8));
      case DURATION -> new DataType.Duration(timeUnit(SchemaSlots.MILLISECOND_UNIT));
      case INTERVAL ->
          new DataType.Interval(choice(SchemaSlots.UNIT, 0, SchemaSlots.INTERVAL_UNITS));
      case UTF8 -> DataType.UTF8;
      case LARGE_UTF8 -> DataType.LARGE_UTF8;
      case UTF8_VIEW -> DataType.UTF8_VIEW;
      case BINARY -> DataType.BINARY;
      case LARGE_BINARY -> DataType.LARGE_BINARY;
      case BINARY_VIEW -> DataType.BINARY_VIEW;
      case FIXED_SIZE_BINARY -> new DataType.FixedSizeBinary(i32(SchemaSlots.FIXED_SIZE));
      case LIST -> new DataType.ListOf(child(children, 0), false);
      case LARGE_LIST -> new DataType.ListOf(child(children, 0), true);
      case LIST_VIEW -> new DataType.ListView(child(children, 0), false);
      case LARGE_LIST_VIEW -> new DataType.ListView(child(children, 0), true);
      case FIXED_SIZE_LIST ->
          new DataType.FixedSizeList(child(children, 0), i32(SchemaSlots.FIXED_SIZE));
      case MAP ->
          new DataType.MapOf(
              child(children, 0), reader.getBool(table, SchemaSlots.MAP_KEYS_SORTED, false));
      case STRUCT -> new DataType.Struct(children);
      case UNION -> union(children);
      case RUN_END_ENCODED -> new DataType.RunEndEncoded(child(children, 0), child(children, 1));
    };
  }

  private DataType time() {
    var time = new DataType.Time(timeUnit(SchemaSlots.MILLISECOND_UNIT));
    int bitWidth =
        reader.getI32(table, SchemaSlots.TIME_BIT_WIDTH, SchemaSlots.TIME_DEFAULT_BIT_WIDTH);
    if (bitWidth != time.bitWidth()) {
      throw new IllegalArgumentException(time + " cannot have " + bitWidth + " bits");
    }
    return time;
  }

  private DataType union(List<Field> children) {
    boolean dense = choice(SchemaSlots.UNION_MODE, 0, SchemaSlots.UNION_IS_DENSE);
    int ids = reader.getRef(table, SchemaSlots.UNION_TYPE_IDS);
    int count = reader.vectorLength(ids, Integer.BYTES);
    if (count == 0) {
      return new DataType.Union(dense, children);
    }
    if (count != children.size()) {
      throw new IllegalArgumentException(
          "a union of " + children.size() + " children has " + count + " type ids");
    }
    return new DataType.Union(
        dense,
        children,
        IntStream.range(0, count)
            .mapToObj(i -> reader.i32(reader.vectorStruct(ids, i, Integer.BYTES)))
            .toList());
  }

  private TimeUnit timeUnit(int defaultNumber) {
    return choice(SchemaSlots.UNIT, defaultNumber, SchemaSlots.TIME_UNITS);
  }

  private <T> T choice(int slot, int defaultNumber, List<T> choices) {
    int number = reader.getI16(table, slot, defaultNumber);
    if (number < 0 || number >= choices.size()) {
      throw new IllegalArgumentException("the type has the unknown unit or mode " + number);
    }
    return choices.get(number);
  }

  private int i32(int slot) {
    return reader.getI32(table, slot, 0);
  }

  private static Field child(List<Field> children, int index) {
    if (index >= children.size()) {
      throw new IllegalArgumentException(
          "expected " + (index + 1) + " children, found " + children.size());
    }
    return children.get(index);
  }
}
