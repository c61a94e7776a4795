package io.arrowflux.testing;

import io.arrowflux.column.CalendarInterval;
import io.arrowflux.column.UnionColumn;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.TimeUnit;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Seeded random values as builders take them. Structs and map entries are lists. */
public final class RandomValues {
  private static final int FLAT_DICTIONARY_VALUES = 40;
  private static final List<String> SYLLABLES = List.of("a", "row", "é", "矢", "🏹", "\0", "flux ");
  private static final double[] SPECIAL = {0.0, -0.0, Double.NaN, Double.NEGATIVE_INFINITY};

  private final Random random;

  public RandomValues(Random random) {
    this.random = random;
  }

  /** A value, or now and then null if the field allows it. */
  public Object of(Field field) {
    return field.nullable() && random.nextInt(5) == 0 ? null : of(field.type());
  }

  private Object of(DataType type) {
    if (type instanceof DataType.Dictionary encoded) {
      return RandomTypes.FLAT.contains(encoded.values())
          ? oneOf(FLAT_DICTIONARY_VALUES, encoded.values())
          : of(encoded.values());
    } else if (type instanceof DataType.RunEndEncoded runs) {
      return oneOf(3, runs.values().type());
    } else if (type instanceof DataType.Struct struct) {
      return struct.children().stream().map(this::of).toList();
    } else if (type instanceof DataType.Union union) {
      int child = random.nextInt(union.children().size());
      return new UnionColumn.Variant(child, of(union.children().get(child)));
    } else if (!type.children().isEmpty()) {
      int size = type instanceof DataType.FixedSizeList fixed ? fixed.size() : random.nextInt(4);
      return IntStream.range(0, size).mapToObj(i -> of(type.children().get(0))).toList();
    }
    return flat(type);
  }

  /** Few values, so that they repeat. Seeds that are close would start alike. */
  private Object oneOf(int choices, DataType type) {
    return new RandomValues(new Random(random.nextInt(choices) * 0x9e3779b97f4a7c15L)).of(type);
  }

  private Object flat(DataType type) {
    if (type instanceof DataType.Null) {
      return null;
    } else if (type instanceof DataType.Bool) {
      return random.nextBoolean();
    } else if (type instanceof DataType.Int integer) {
      return integer(integer);
    } else if (type instanceof DataType.FloatingPoint number) {
      return floatingPoint(number.bitWidth());
    } else if (type instanceof DataType.Decimal decimal) {
      BigInteger digits =
          new BigInteger(256, random)
              .mod(BigInteger.TEN.pow(1 + random.nextInt(decimal.precision())));
      return new BigDecimal(random.nextBoolean() ? digits : digits.negate(), decimal.scale());
    } else if (type instanceof DataType.Utf8) {
      return random
          .ints(random.nextInt(10), 0, SYLLABLES.size())
          .mapToObj(SYLLABLES::get)
          .collect(Collectors.joining());
    } else if (type instanceof DataType.Binary) {
      return bytes(random.nextInt(26));
    } else if (type instanceof DataType.FixedSizeBinary binary) {
      return bytes(binary.byteWidth());
    }
    return temporal(type);
  }

  private Object integer(DataType.Int type) {
    BigInteger range = BigInteger.ONE.shiftLeft(type.bitWidth());
    BigInteger value =
        switch (random.nextInt(8)) {
          case 0 -> BigInteger.ZERO;
          case 1 -> range.subtract(BigInteger.ONE);
          default -> new BigInteger(type.bitWidth(), random);
        };
    value = type.signed() ? value.subtract(range.shiftRight(1)) : value;
    int signedBits = type.bitWidth() + (type.signed() ? 0 : 1);
    if (signedBits <= Integer.SIZE) {
      return value.intValueExact();
    }
    return signedBits <= Long.SIZE ? (Object) value.longValueExact() : value;
  }

  private Object floatingPoint(int bitWidth) {
    double value =
        random.nextInt(8) == 0
            ? SPECIAL[random.nextInt(SPECIAL.length)]
            : bitWidth == 16 ? random.nextInt(-2048, 2048) / 16.0 : random.nextGaussian() * 1e6;
    return bitWidth == Double.SIZE ? (Object) value : (Object) (float) value;
  }

  private Object temporal(DataType type) {
    if (type instanceof DataType.Date) {
      return LocalDate.ofEpochDay(random.nextInt(-100_000, 100_000));
    } else if (type instanceof DataType.Time time) {
      return LocalTime.ofSecondOfDay(random.nextInt(86_400)).plusNanos(fraction(time.unit()));
    } else if (type instanceof DataType.Duration duration) {
      return Duration.ofSeconds(random.nextInt(), fraction(duration.unit()));
    } else if (type instanceof DataType.Timestamp timestamp) {
      Instant instant = Instant.ofEpochSecond(random.nextInt(), fraction(timestamp.unit()));
      return timestamp.timezone().isEmpty()
          ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC)
          : instant;
    }
    return switch (((DataType.Interval) type).unit()) {
      case YEAR_MONTH -> new CalendarInterval(random.nextInt(), 0, 0);
      case DAY_TIME -> new CalendarInterval(0, random.nextInt(), random.nextInt() * 1_000_000L);
      case MONTH_DAY_NANO ->
          new CalendarInterval(random.nextInt(), random.nextInt(), random.nextLong());
    };
  }

  private long fraction(TimeUnit unit) {
    return random.nextLong(unit.perSecond()) * (1_000_000_000 / unit.perSecond());
  }

  private byte[] bytes(int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }
}
