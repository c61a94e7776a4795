package io.arrowflux.parquet;

import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Extension;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.TimeUnit;
import io.arrowflux.value.Counts;
import io.arrowflux.value.Kind;
import java.math.BigInteger;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.Float16Type;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.JsonType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.MilliSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.NullType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.UUIDType;
import org.jspecify.annotations.Nullable;

/**
 * Which Parquet type stands for which Arrow type, among those with no children. The choices are
 * pyarrow's.
 */
final class ParquetTypes {
  private static final int DIGITS_OF_INT32 = 9;
  private static final int DIGITS_OF_INT64 = 18;
  private static final int DIGITS_OF_128_BITS = 38;
  private static final int MOST_DIGITS = 76;
  private static final int UUID_BYTES = 16;
  private static final int INT96_BYTES = 12;

  private ParquetTypes() {}

  /** Whether Parquet can hold this type in one column. */
  static boolean isScalar(DataType type) {
    if (type instanceof DataType.Decimal decimal) {
      return decimal.scale() >= 0 && decimal.scale() <= decimal.precision();
    }
    return type instanceof DataType.Null
        || (Kind.of(type) != Kind.OTHER
            && Kind.of(type) != Kind.INTERVAL
            && !type.equals(new DataType.FixedSizeBinary(0)));
  }

  /** The type that a column has for a reader who does not know the Arrow schema. */
  static DataType storedAs(DataType type) {
    return naturalOf(elementOf(Field.nullable("", type)), TimeUnit.NANOSECOND);
  }

  /** The bytes of each value; 0 for booleans and byte arrays. */
  static int widthOf(SchemaElement element) {
    return switch (element.getType()) {
      case INT32, FLOAT -> Integer.BYTES;
      case INT64, DOUBLE -> Long.BYTES;
      case INT96 -> INT96_BYTES;
      case FIXED_LEN_BYTE_ARRAY -> element.getType_length();
      case BOOLEAN, BYTE_ARRAY -> 0;
    };
  }

  static SchemaElement elementOf(Field field) {
    DataType type = field.type();
    var element = new SchemaElement(field.name());
    if (type instanceof DataType.Int whole) {
      element.setType(whole.bitWidth() == Long.SIZE ? Type.INT64 : Type.INT32);
      return whole.signed() && whole.bitWidth() >= Integer.SIZE
          ? element
          : element
              .setLogicalType(
                  LogicalType.INTEGER(new IntType((byte) whole.bitWidth(), whole.signed())))
              .setConverted_type(
                  ConvertedType.valueOf((whole.signed() ? "INT_" : "UINT_") + whole.bitWidth()));
    } else if (type instanceof DataType.FloatingPoint real) {
      return real.bitWidth() == Short.SIZE
          ? fixed(element, Short.BYTES).setLogicalType(LogicalType.FLOAT16(new Float16Type()))
          : element.setType(real.bitWidth() == Float.SIZE ? Type.FLOAT : Type.DOUBLE);
    } else if (type instanceof DataType.Decimal decimal) {
      return decimal(element, decimal);
    } else if (type instanceof DataType.Utf8) {
      boolean json = field.extension().equals(Optional.of(Extension.JSON));
      return element
          .setType(Type.BYTE_ARRAY)
          .setConverted_type(json ? ConvertedType.JSON : ConvertedType.UTF8)
          .setLogicalType(
              json ? LogicalType.JSON(new JsonType()) : LogicalType.STRING(new StringType()));
    } else if (type instanceof DataType.FixedSizeBinary bytes) {
      return fixed(element, bytes.byteWidth())
          .setLogicalType(
              field.extension().equals(Optional.of(Extension.UUID))
                  ? LogicalType.UUID(new UUIDType())
                  : null);
    } else if (type instanceof DataType.Null) {
      return element.setType(Type.INT32).setLogicalType(LogicalType.UNKNOWN(new NullType()));
    }
    return Counts.isCounted(type)
        ? temporal(element, type)
        : element.setType(type instanceof DataType.Bool ? Type.BOOLEAN : Type.BYTE_ARRAY);
  }

  /** An annotation that is unknown, or does not suit the physical type, leaves the plain values. */
  static DataType naturalOf(SchemaElement element, TimeUnit int96Unit) {
    if (element.getType() == Type.FIXED_LEN_BYTE_ARRAY && element.getType_length() <= 0) {
      throw ArrowException.Kind.MALFORMED
          .because("a value cannot have %d bytes", element.getType_length())
          .inField(element.getName());
    }
    DataType annotated =
        element.isSetLogicalType() && element.getLogicalType().isSet()
            ? ofLogical(element.getLogicalType())
            : ofConverted(element);
    if (annotated != null && suits(annotated, element)) {
      return annotated;
    }
    return switch (element.getType()) {
      case BOOLEAN -> DataType.BOOL;
      case INT32 -> DataType.INT32;
      case INT64 -> DataType.INT64;
      case INT96 -> new DataType.Timestamp(int96Unit, "");
      case FLOAT -> DataType.FLOAT32;
      case DOUBLE -> DataType.FLOAT64;
      case BYTE_ARRAY -> DataType.BINARY;
      case FIXED_LEN_BYTE_ARRAY -> new DataType.FixedSizeBinary(element.getType_length());
    };
  }

  static Field withExtension(Field field, SchemaElement element) {
    boolean uuid =
        element.isSetLogicalType()
            && element.getLogicalType().isSetUUID()
            && field.type().equals(new DataType.FixedSizeBinary(UUID_BYTES));
    boolean json =
        element.getConverted_type() == ConvertedType.JSON && field.type().equals(DataType.UTF8);
    return uuid || json
        ? field.withMetadata(
            Metadata.of(
                Stream.of(field, (uuid ? Extension.UUID : Extension.JSON).field(""))
                    .flatMap(each -> each.metadata().entries().stream())
                    .toList()))
        : field;
  }

  private static boolean suits(DataType type, SchemaElement element) {
    if (type instanceof DataType.Null) {
      return true;
    } else if (type instanceof DataType.Decimal) {
      return Set.of(Type.INT32, Type.INT64, Type.BYTE_ARRAY, Type.FIXED_LEN_BYTE_ARRAY)
          .contains(element.getType());
    }
    SchemaElement own = elementOf(Field.nullable("", type));
    return own.getType() == element.getType() && widthOf(own) == widthOf(element);
  }

  private static @Nullable DataType ofLogical(LogicalType type) {
    return switch (type.getSetField()) {
      case STRING, ENUM, JSON -> DataType.UTF8;
      case DECIMAL -> decimalOf(type.getDECIMAL().getPrecision(), type.getDECIMAL().getScale());
      case DATE -> DataType.DATE32;
      case TIME -> new DataType.Time(unitOf(type.getTIME().getUnit()));
      case TIMESTAMP ->
          new DataType.Timestamp(
              unitOf(type.getTIMESTAMP().getUnit()),
              type.getTIMESTAMP().isIsAdjustedToUTC() ? "UTC" : "");
      case INTEGER ->
          Set.of(8, 16, 32, 64).contains((int) type.getINTEGER().getBitWidth())
              ? new DataType.Int(type.getINTEGER().getBitWidth(), type.getINTEGER().isIsSigned())
              : null;
      case UNKNOWN -> DataType.NULL;
      case FLOAT16 -> DataType.FLOAT16;
      default -> null;
    };
  }

  private static @Nullable DataType ofConverted(SchemaElement element) {
    ConvertedType type = element.getConverted_type();
    return type == null
        ? null
        : switch (type) {
          case UTF8, ENUM, JSON -> DataType.UTF8;
          case DECIMAL -> decimalOf(element.getPrecision(), element.getScale());
          case DATE -> DataType.DATE32;
          case TIME_MILLIS -> new DataType.Time(TimeUnit.MILLISECOND);
          case TIME_MICROS -> new DataType.Time(TimeUnit.MICROSECOND);
          case TIMESTAMP_MILLIS -> new DataType.Timestamp(TimeUnit.MILLISECOND, "UTC");
          case TIMESTAMP_MICROS -> new DataType.Timestamp(TimeUnit.MICROSECOND, "UTC");
          case INT_8, INT_16, INT_32, INT_64, UINT_8, UINT_16, UINT_32, UINT_64 ->
              new DataType.Int(
                  Integer.parseInt(type.name().substring(type.name().indexOf('_') + 1)),
                  type.name().startsWith("INT"));
          default -> null;
        };
  }

  private static DataType decimalOf(int precision, int scale) {
    if (precision < 1 || precision > MOST_DIGITS || scale < 0 || scale > precision) {
      throw ArrowException.Kind.UNSUPPORTED.because(
          "Arrow has no decimal of %d digits with a scale of %d", precision, scale);
    }
    return new DataType.Decimal(precision, scale, precision > DIGITS_OF_128_BITS ? 256 : 128);
  }

  private static TimeUnit unitOf(org.apache.parquet.format.TimeUnit unit) {
    if (!unit.isSet()) {
      throw ArrowException.Kind.UNSUPPORTED.because("a time has a unit that is not known");
    }
    return unit.isSetMILLIS()
        ? TimeUnit.MILLISECOND
        : unit.isSetMICROS() ? TimeUnit.MICROSECOND : TimeUnit.NANOSECOND;
  }

  private static SchemaElement decimal(SchemaElement element, DataType.Decimal type) {
    if (type.precision() <= DIGITS_OF_INT64) {
      element.setType(type.precision() <= DIGITS_OF_INT32 ? Type.INT32 : Type.INT64);
    } else {
      var unused = fixed(element, BigInteger.TEN.pow(type.precision()).bitLength() / Byte.SIZE + 1);
    }
    return element
        .setLogicalType(LogicalType.DECIMAL(new DecimalType(type.scale(), type.precision())))
        .setConverted_type(ConvertedType.DECIMAL)
        .setPrecision(type.precision())
        .setScale(type.scale());
  }

  /** Parquet has no seconds, so those become milliseconds. It has no durations either. */
  private static SchemaElement temporal(SchemaElement element, DataType type) {
    if (type instanceof DataType.Date) {
      return element
          .setType(Type.INT32)
          .setLogicalType(LogicalType.DATE(new DateType()))
          .setConverted_type(ConvertedType.DATE);
    } else if (type instanceof DataType.Duration) {
      return element.setType(Type.INT64);
    }
    TimeUnit unit =
        type instanceof DataType.Time time ? time.unit() : ((DataType.Timestamp) type).unit();
    boolean millis = unit == TimeUnit.SECOND || unit == TimeUnit.MILLISECOND;
    var stored =
        millis
            ? org.apache.parquet.format.TimeUnit.MILLIS(new MilliSeconds())
            : unit == TimeUnit.MICROSECOND
                ? org.apache.parquet.format.TimeUnit.MICROS(new MicroSeconds())
                : org.apache.parquet.format.TimeUnit.NANOS(new NanoSeconds());
    if (type instanceof DataType.Timestamp timestamp) {
      boolean instant = !timestamp.timezone().isEmpty();
      return element
          .setType(Type.INT64)
          .setLogicalType(LogicalType.TIMESTAMP(new TimestampType(instant, stored)))
          .setConverted_type(
              !instant || unit == TimeUnit.NANOSECOND
                  ? null
                  : millis ? ConvertedType.TIMESTAMP_MILLIS : ConvertedType.TIMESTAMP_MICROS);
    }
    return element
        .setType(millis ? Type.INT32 : Type.INT64)
        .setLogicalType(LogicalType.TIME(new TimeType(false, stored)));
  }

  private static SchemaElement fixed(SchemaElement element, int width) {
    return element.setType(Type.FIXED_LEN_BYTE_ARRAY).setType_length(width);
  }
}
