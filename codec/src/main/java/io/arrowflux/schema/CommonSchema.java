package io.arrowflux.schema;

import io.arrowflux.error.ArrowException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds types that the values of several others can be cast to. */
final class CommonSchema {
  private static final int MOST_DIGITS_IN_128_BITS = 38;
  private static final int MOST_DIGITS = 76;

  private CommonSchema() {}

  /**
   * Merges two lists of fields by name, in the order of first appearance. A field that only one
   * list has becomes nullable.
   */
  static List<Field> fields(List<Field> first, List<Field> second) {
    if (first.equals(second)) {
      return first;
    }
    Schema left = Schema.of(first);
    Schema right = Schema.of(second);
    return Stream.concat(
            first.stream()
                .map(
                    field ->
                        right.contains(field.name())
                            ? field(left.field(field.name()), right.field(field.name()))
                            : nullable(field)),
            second.stream()
                .filter(field -> !left.contains(field.name()))
                .map(CommonSchema::nullable))
        .toList();
  }

  private static Field nullable(Field field) {
    return new Field(field.name(), field.type(), true, field.metadata());
  }

  private static Field field(Field first, Field second) {
    try {
      return new Field(
          first.name(),
          type(first.type(), second.type()),
          first.nullable() || second.nullable(),
          (first.type() instanceof DataType.Null ? second : first).metadata());
    } catch (ArrowException e) {
      throw e.inField(first.name());
    }
  }

  private static DataType type(DataType first, DataType second) {
    if (first.equals(second) || second instanceof DataType.Null) {
      return first;
    } else if (first instanceof DataType.Null) {
      return second;
    } else if (!decoded(first).equals(first) || !decoded(second).equals(second)) {
      return type(decoded(first), decoded(second));
    }
    DataType common = oneWay(first, second);
    common = common == null ? oneWay(second, first) : common;
    if (common == null) {
      throw ArrowException.Kind.MISMATCH.because("%s and %s have no common type", first, second);
    }
    return common;
  }

  private static DataType decoded(DataType type) {
    if (type instanceof DataType.Dictionary encoding) {
      return encoding.values();
    }
    return type instanceof DataType.RunEndEncoded runs ? runs.values().type() : type;
  }

  /**
   * The common type of the two. Null if there is none, or if the rule for this pair expects the
   * arguments in the other order.
   */
  private static @Nullable DataType oneWay(DataType one, DataType other) {
    if (one instanceof DataType.FloatingPoint number) {
      if (other instanceof DataType.FloatingPoint that) {
        return number.bitWidth() > that.bitWidth() ? one : other;
      }
      return digitsOf(other) == null ? null : DataType.FLOAT64;
    } else if (digitsOf(one) != null) {
      return exact(one, other);
    } else if (one instanceof DataType.Utf8 text) {
      if (other instanceof DataType.Utf8 that) {
        return new DataType.Utf8(roomier(text.storage(), that.storage()));
      }
      return other instanceof DataType.Date || unitOf(other) != null ? other : null;
    } else if (one instanceof DataType.Binary bytes) {
      if (other instanceof DataType.Binary that) {
        return new DataType.Binary(roomier(bytes.storage(), that.storage()));
      }
      return other instanceof DataType.FixedSizeBinary || other instanceof DataType.Utf8
          ? one
          : null;
    } else if (one instanceof DataType.FixedSizeBinary) {
      return other instanceof DataType.FixedSizeBinary ? DataType.BINARY : null;
    }
    return one instanceof Childless ? temporal(one, other) : nested(one, other);
  }

  private static @Nullable DataType exact(DataType one, DataType other) {
    if (one instanceof DataType.Int first && other instanceof DataType.Int second) {
      boolean signed = first.signed() || second.signed();
      int bits = Math.max(bitsAs(signed, first), bitsAs(signed, second));
      if (bits <= Long.SIZE) {
        return new DataType.Int(bits, signed);
      }
    }
    DataType.Decimal first = digitsOf(one);
    DataType.Decimal second = digitsOf(other);
    if (first == null || second == null) {
      return null;
    }
    int scale = Math.max(first.scale(), second.scale());
    long whole =
        Math.max(
            (long) first.precision() - first.scale(), (long) second.precision() - second.scale());
    int digits = (int) Math.min(MOST_DIGITS, whole + scale);
    return new DataType.Decimal(digits, scale, digits > MOST_DIGITS_IN_128_BITS ? 256 : 128);
  }

  private static int bitsAs(boolean signed, DataType.Int type) {
    return signed && !type.signed() ? 2 * type.bitWidth() : type.bitWidth();
  }

  private static DataType.@Nullable Decimal digitsOf(DataType type) {
    if (type instanceof DataType.Int integer) {
      int bits = integer.bitWidth() - (integer.signed() ? 1 : 0);
      return new DataType.Decimal((int) Math.ceil(bits * Math.log10(2)), 0);
    }
    return type instanceof DataType.Decimal decimal ? decimal : null;
  }

  private static DataType.Storage roomier(DataType.Storage one, DataType.Storage other) {
    return one == DataType.Storage.OFFSETS || other == DataType.Storage.LARGE_OFFSETS ? other : one;
  }

  private static @Nullable DataType temporal(DataType one, DataType other) {
    if (one instanceof DataType.Date) {
      return other instanceof DataType.Timestamp
          ? other
          : other instanceof DataType.Date ? DataType.DATE64 : null;
    } else if (one instanceof DataType.Interval && other instanceof DataType.Interval) {
      return new DataType.Interval(DataType.Interval.Unit.MONTH_DAY_NANO);
    }
    TimeUnit first = unitOf(one);
    TimeUnit second = unitOf(other);
    if (first == null || second == null || one.getClass() != other.getClass()) {
      return null;
    }
    DataType finer = first.perSecond() >= second.perSecond() ? one : other;
    if (one instanceof DataType.Timestamp left
        && other instanceof DataType.Timestamp right
        && !left.timezone().equals(right.timezone())) {
      return left.timezone().isEmpty() || right.timezone().isEmpty()
          ? null
          : new DataType.Timestamp(((DataType.Timestamp) finer).unit(), "UTC");
    }
    return finer;
  }

  private static @Nullable TimeUnit unitOf(DataType type) {
    if (type instanceof DataType.Timestamp timestamp) {
      return timestamp.unit();
    } else if (type instanceof DataType.Time time) {
      return time.unit();
    }
    return type instanceof DataType.Duration duration ? duration.unit() : null;
  }

  private static @Nullable DataType nested(DataType one, DataType other) {
    if (one instanceof DataType.Struct && other instanceof DataType.Struct) {
      return new DataType.Struct(fields(one.children(), other.children()));
    } else if (one instanceof DataType.Union union && other instanceof DataType.Union) {
      return new DataType.Union(union.dense(), fields(one.children(), other.children()));
    } else if (one instanceof DataType.MapOf first && other instanceof DataType.MapOf second) {
      DataType entries =
          DataType.structOf(field(first.key(), second.key()), field(first.value(), second.value()));
      return new DataType.MapOf(first.entries().withType(entries), false);
    } else if (!isList(one) || !isList(other)) {
      return null;
    }
    Field element = field(one.children().get(0), other.children().get(0));
    if (one instanceof DataType.FixedSizeList first
        && other instanceof DataType.FixedSizeList second
        && first.size() == second.size()) {
      return new DataType.FixedSizeList(element, first.size());
    }
    return new DataType.ListOf(element, isLarge(one) || isLarge(other));
  }

  private static boolean isList(DataType type) {
    return type instanceof DataType.ListOf
        || type instanceof DataType.ListView
        || type instanceof DataType.FixedSizeList
        || type instanceof DataType.MapOf;
  }

  private static boolean isLarge(DataType type) {
    return (type instanceof DataType.ListOf list && list.large())
        || (type instanceof DataType.ListView views && views.large());
  }
}
