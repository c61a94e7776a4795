package io.arrowflux.ipc.format;

import io.arrowflux.flatbuf.FlatBufferBuilder;
import io.arrowflux.ipc.format.SchemaSlots.TypeTag;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.TimeUnit;

/** Writes the table of one type. The mirror of {@link TypeReader}. */
final class TypeWriter {
  record Written(int tag, int table) {}

  private TypeWriter() {}

  static Written write(FlatBufferBuilder builder, DataType type) {
    int referenced = writeReferenced(builder, type);
    builder.startTable(SchemaSlots.TYPE_SLOTS);
    TypeTag tag =
        type.children().isEmpty()
                && !(type instanceof DataType.Struct || type instanceof DataType.Union)
            ? addFlat(builder, type, referenced)
            : addNested(builder, type, referenced);
    return new Written(SchemaSlots.TYPE_TAGS.indexOf(tag), builder.endTable());
  }

  /** The string or vector that the table refers to, which must come before it; or 0. */
  private static int writeReferenced(FlatBufferBuilder builder, DataType type) {
    if (type instanceof DataType.Timestamp timestamp && !timestamp.timezone().isEmpty()) {
      return builder.createString(timestamp.normalized().timezone());
    } else if (type instanceof DataType.Union union) {
      builder.startVector(Integer.BYTES, union.typeIds().size(), Integer.BYTES);
      for (int i = union.typeIds().size() - 1; i >= 0; i--) {
        builder.prependI32(union.typeIds().get(i));
      }
      return builder.endVector();
    }
    return 0;
  }

  private static TypeTag addFlat(FlatBufferBuilder builder, DataType type, int timezone) {
    if (type instanceof DataType.Int integer) {
      builder.addI32(SchemaSlots.INT_BIT_WIDTH, integer.bitWidth(), 0);
      builder.addBool(SchemaSlots.INT_SIGNED, integer.signed(), false);
      return TypeTag.INT;
    } else if (type instanceof DataType.FloatingPoint number) {
      builder.addI16(
          SchemaSlots.FLOAT_PRECISION, SchemaSlots.FLOAT_BIT_WIDTHS.indexOf(number.bitWidth()), 0);
      return TypeTag.FLOATING_POINT;
    } else if (type instanceof DataType.Decimal decimal) {
      builder.addI32(SchemaSlots.DECIMAL_PRECISION, decimal.precision(), 0);
      builder.addI32(SchemaSlots.DECIMAL_SCALE, decimal.scale(), 0);
      builder.addI32(
          SchemaSlots.DECIMAL_BIT_WIDTH, decimal.bitWidth(), SchemaSlots.DECIMAL_DEFAULT_BIT_WIDTH);
      return TypeTag.DECIMAL;
    } else if (type instanceof DataType.Date date) {
      builder.addI16(
          SchemaSlots.UNIT,
          SchemaSlots.DATE_BIT_WIDTHS.indexOf(date.bitWidth()),
          SchemaSlots.MILLISECOND_UNIT);
      return TypeTag.DATE;
    } else if (type instanceof DataType.Time time) {
      builder.addI32(
          SchemaSlots.TIME_BIT_WIDTH, time.bitWidth(), SchemaSlots.TIME_DEFAULT_BIT_WIDTH);
      addUnit(builder, time.unit(), SchemaSlots.MILLISECOND_UNIT);
      return TypeTag.TIME;
    } else if (type instanceof DataType.Timestamp timestamp) {
      builder.addOffset(SchemaSlots.TIMESTAMP_TIMEZONE, timezone);
      addUnit(builder, timestamp.unit(), 0);
      return TypeTag.TIMESTAMP;
    } else if (type instanceof DataType.Duration duration) {
      addUnit(builder, duration.unit(), SchemaSlots.MILLISECOND_UNIT);
      return TypeTag.DURATION;
    } else if (type instanceof DataType.Interval interval) {
      builder.addI16(SchemaSlots.UNIT, SchemaSlots.INTERVAL_UNITS.indexOf(interval.unit()), 0);
      return TypeTag.INTERVAL;
    } else if (type instanceof DataType.FixedSizeBinary binary) {
      builder.addI32(SchemaSlots.FIXED_SIZE, binary.byteWidth(), 0);
      return TypeTag.FIXED_SIZE_BINARY;
    } else if (type instanceof DataType.Utf8 text) {
      return byStorage(text.storage(), TypeTag.UTF8, TypeTag.LARGE_UTF8, TypeTag.UTF8_VIEW);
    } else if (type instanceof DataType.Binary binary) {
      return byStorage(binary.storage(), TypeTag.BINARY, TypeTag.LARGE_BINARY, TypeTag.BINARY_VIEW);
    }
    return type instanceof DataType.Bool ? TypeTag.BOOL : TypeTag.NULL;
  }

  private static TypeTag addNested(FlatBufferBuilder builder, DataType type, int typeIds) {
    if (type instanceof DataType.ListOf list) {
      return list.large() ? TypeTag.LARGE_LIST : TypeTag.LIST;
    } else if (type instanceof DataType.ListView list) {
      return list.large() ? TypeTag.LARGE_LIST_VIEW : TypeTag.LIST_VIEW;
    } else if (type instanceof DataType.FixedSizeList list) {
      builder.addI32(SchemaSlots.FIXED_SIZE, list.size(), 0);
      return TypeTag.FIXED_SIZE_LIST;
    } else if (type instanceof DataType.MapOf map) {
      builder.addBool(SchemaSlots.MAP_KEYS_SORTED, map.keysSorted(), false);
      return TypeTag.MAP;
    } else if (type instanceof DataType.Union union) {
      builder.addOffset(SchemaSlots.UNION_TYPE_IDS, typeIds);
      builder.addI16(SchemaSlots.UNION_MODE, SchemaSlots.UNION_IS_DENSE.indexOf(union.dense()), 0);
      return TypeTag.UNION;
    }
    return type instanceof DataType.Struct ? TypeTag.STRUCT : TypeTag.RUN_END_ENCODED;
  }

  private static void addUnit(FlatBufferBuilder builder, TimeUnit unit, int defaultNumber) {
    builder.addI16(SchemaSlots.UNIT, SchemaSlots.TIME_UNITS.indexOf(unit), defaultNumber);
  }

  private static TypeTag byStorage(
      DataType.Storage storage, TypeTag offsets, TypeTag largeOffsets, TypeTag views) {
    return switch (storage) {
      case OFFSETS -> offsets;
      case LARGE_OFFSETS -> largeOffsets;
      case VIEWS -> views;
    };
  }
}
