package io.arrowflux.sql.dialect;

import io.arrowflux.layout.LayoutKind;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Extension;
import io.arrowflux.schema.Field;
import io.arrowflux.value.Counts;
import io.arrowflux.value.Kind;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Describes Arrow fields in terms of SQL types. */
public final class Fields {
  private Fields() {}

  public static boolean is(Extension extension, Field field) {
    return field.extension().equals(Optional.of(extension));
  }

  public static UUID uuidOf(byte[] bytes) {
    ByteBuffer halves = ByteBuffer.wrap(bytes);
    return new UUID(halves.getLong(), halves.getLong());
  }

  /** The standard type that holds every value of a field, or "json" for a nested one. */
  static String standardType(Field field) {
    DataType type = LayoutKind.decoded(field.type());
    if (is(Extension.UUID, field)) {
      return "uuid";
    } else if (is(Extension.JSON, field)) {
      return "json";
    } else if (is(Extension.BOOL8, field)) {
      return "boolean";
    } else if (type instanceof DataType.Int integer) {
      int bits = integer.bitWidth() + (integer.signed() ? 0 : 1);
      return bits <= Short.SIZE
          ? "smallint"
          : bits <= Integer.SIZE ? "integer" : bits <= Long.SIZE ? "bigint" : "decimal(20,0)";
    } else if (type instanceof DataType.FloatingPoint real) {
      return real.bitWidth() == Double.SIZE ? "double precision" : "real";
    } else if (type instanceof DataType.Decimal decimal) {
      int scale = Math.max(0, decimal.scale());
      return "decimal("
          + (Math.max(0L, (long) decimal.precision() - decimal.scale()) + scale)
          + ","
          + scale
          + ")";
    }
    return switch (Kind.of(type)) {
      case BOOLEAN -> "boolean";
      case BYTES -> "blob";
      case DATE -> "date";
      case TIME -> "time";
      case LOCAL_MOMENT -> "timestamp";
      case INSTANT -> "timestamp with time zone";
      case DURATION, INTERVAL -> "interval";
      case NUMBER, TEXT, OTHER -> type.children().isEmpty() ? "text" : "json";
    };
  }

  /** The element of any kind of list; null for other types. */
  public static @Nullable Field elementOf(Field field) {
    DataType type = LayoutKind.decoded(field.type());
    return type instanceof DataType.ListOf
            || type instanceof DataType.ListView
            || type instanceof DataType.FixedSizeList
        ? type.children().get(0)
        : null;
  }

  static boolean hasNanoseconds(Field field) {
    DataType type = LayoutKind.decoded(field.type());
    return Counts.isCounted(type) && Counts.nanosPerCount(type) == 1;
  }
}
