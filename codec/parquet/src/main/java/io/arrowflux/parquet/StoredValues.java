package io.arrowflux.parquet;

import io.arrowflux.compute.Cast;
import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.BinaryLayout;
import io.arrowflux.layout.FixedLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.NullLayout;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.Finish;
import io.arrowflux.memory.Gather;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.TimeUnit;
import io.arrowflux.value.Counts;
import io.arrowflux.value.Misfit;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Duration;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/**
 * Converts between a column's values and the form in which Parquet stores them. There are no nulls
 * in either.
 */
final class StoredValues {
  private static final long JULIAN_DAY_OF_1970 = 2_440_588;
  private static final DataType NANOS = new DataType.Duration(TimeUnit.NANOSECOND);

  private StoredValues() {}

  /** From booleans, bytes of one width or byte arrays, to a type that is no dictionary. */
  static Layout read(Layout stored, Node.Leaf leaf, DataType type) {
    DataType natural = leaf.natural();
    Layout values;
    if (natural instanceof DataType.Null) {
      return new NullLayout(natural, stored.length);
    } else if (natural instanceof DataType.Decimal) {
      return decimals(stored, leaf.element().getType(), (DataType.Decimal) type);
    } else if (stored instanceof BinaryLayout arrays) {
      values =
          checkedText(new BinaryLayout(natural, arrays.length, null, arrays.offsets, arrays.data));
    } else if (stored instanceof FixedLayout fixed) {
      if (leaf.element().getType() == Type.INT96) {
        values = int96(fixed, (DataType.Timestamp) natural);
      } else {
        DataType sameBits =
            fixed.width != FixedLayout.widthOf(natural)
                ? DataType.INT32
                : type instanceof DataType.Duration ? type : natural;
        values = new FixedLayout(sameBits, fixed.length, null, fixed.values, fixed.width);
      }
    } else {
      values = stored;
    }
    if (values instanceof FixedLayout counts
        && values.type instanceof DataType.Timestamp own
        && type instanceof DataType.Timestamp wanted) {
      values =
          new FixedLayout(
              new DataType.Timestamp(own.unit(), wanted.timezone()),
              counts.length,
              null,
              counts.values,
              counts.width);
    }
    return Cast.to(type, values);
  }

  /** To a layout whose values have the bytes that Parquet stores. */
  static Layout write(Layout values, SchemaElement element) {
    DataType type = values.type;
    if (type instanceof DataType.Decimal) {
      return storedDecimals((FixedLayout) values, element);
    } else if (type instanceof DataType.Int whole && whole.bitWidth() < Integer.SIZE) {
      return Cast.to(whole.signed() ? DataType.INT32 : DataType.UINT32, values);
    } else if (type instanceof DataType.Timestamp at && at.unit() == TimeUnit.SECOND) {
      return Cast.to(new DataType.Timestamp(TimeUnit.MILLISECOND, at.timezone()), values);
    } else if (type instanceof DataType.Time || type instanceof DataType.Date) {
      return Cast.to(ParquetTypes.storedAs(type), values);
    }
    return values instanceof BinaryLayout arrays ? checkedText(arrays) : values;
  }

  private static Layout checkedText(BinaryLayout values) {
    if (values.type instanceof DataType.Utf8 && values.firstInvalidText() >= 0) {
      throw ArrowException.Kind.MALFORMED.because("a text is not valid UTF-8");
    }
    return values;
  }

  private static Layout decimals(Layout stored, Type physical, DataType.Decimal type) {
    var decimals = new FixedLayout.Builder(Field.nullable("", type));
    decimals.reserve(stored.length);
    long limit = type.precision() > 18 ? 0 : BigInteger.TEN.pow(type.precision()).longValue();
    for (int row = 0; row < stored.length; row++) {
      Bytes bytes = stored.bytesOf(row);
      boolean fits;
      if (bytes.length() > Long.BYTES) {
        var value = new BigDecimal(new BigInteger(bytes.toArray()), type.scale());
        fits =
            value.unscaledValue().bitLength() < type.bitWidth()
                && value.precision() <= type.precision();
        decimals.appendDecimal(fits ? value : BigDecimal.ZERO);
      } else {
        long value =
            physical == Type.INT32 || physical == Type.INT64
                ? bytes.getSigned(0, bytes.length())
                : Long.reverseBytes(bytes.wordAt(0)) >> (Long.SIZE - bytes.length() * Byte.SIZE);
        fits = limit == 0 || (value < limit && value > -limit);
        decimals.appendBits(value);
      }
      if (!fits) {
        throw ArrowException.Kind.MALFORMED.because("a value has more digits than %s allows", type);
      }
    }
    return decimals.build(Finish.SNAPSHOT);
  }

  /** An int32, an int64, or bytes in big-endian order. */
  private static Layout storedDecimals(FixedLayout decimals, SchemaElement element) {
    int width = ParquetTypes.widthOf(element);
    boolean bigEndian = element.getType() == Type.FIXED_LEN_BYTE_ARRAY;
    byte[] stored = Gather.allocate((long) decimals.length * width);
    for (int row = 0; row < decimals.length; row++) {
      int first = row * decimals.width;
      byte sign = (byte) (decimals.values.getByte(first + width - 1) >> (Byte.SIZE - 1));
      for (int at = width; at < decimals.width; at++) {
        if (decimals.values.getByte(first + at) != sign) {
          throw ArrowException.Kind.MISMATCH.because(
              "%s has more digits than %s allows", decimals.decimal(row), decimals.type);
        }
      }
      decimals.values.copyTo(first, stored, row * width, width);
      if (bigEndian) {
        Bytes.reverse(stored, row * width, width);
      }
    }
    DataType type =
        bigEndian ? new DataType.FixedSizeBinary(width) : new DataType.Int(width * Byte.SIZE, true);
    return new FixedLayout(type, decimals.length, null, Bytes.of(stored), width);
  }

  /** Each INT96 is the nanoseconds within a day, and then a Julian day number. */
  private static Layout int96(FixedLayout stored, DataType.Timestamp type) {
    long perDay = Duration.ofDays(1).toSeconds() * type.unit().perSecond();
    var unit = new DataType.Duration(type.unit());
    long[] counts = new long[stored.length];
    for (int row = 0; row < counts.length; row++) {
      int day = stored.values.getInt(row * stored.width + Long.BYTES);
      try {
        long time =
            Counts.rescale(
                stored.values.getLong(row * stored.width), NANOS, unit, RoundingMode.UNNECESSARY);
        // Near the end of its range, Spark's own sum overflows. Overflowing in the same way here
        // gives back the original value.
        counts[row] =
            day < 0 && type.unit() == TimeUnit.MICROSECOND
                ? (day - JULIAN_DAY_OF_1970) * perDay + time
                : Math.addExact(Math.multiplyExact(day - JULIAN_DAY_OF_1970, perDay), time);
      } catch (Misfit | ArithmeticException e) {
        throw ArrowException.Kind.MISMATCH.because(
            "an INT96 timestamp does not fit %s; choose another unit with withInt96Unit", type);
      }
    }
    return FixedLayout.of(type, null, counts);
  }
}
