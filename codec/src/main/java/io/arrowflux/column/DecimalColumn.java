package io.arrowflux.column;

import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Bytes;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Decimals: two's complement integers of 4 to 32 bytes, and the type's scale. */
final class DecimalColumn extends FixedWidthColumn {
  DecimalColumn(DataType type, int length, @Nullable Bitmap validity, Bytes values, int width) {
    super(type, length, validity, values, width);
  }

  @Override
  BigDecimal value(int row) {
    int scale = ((DataType.Decimal) type).scale();
    int at = row * width;
    long low = values.getSigned(at, Math.min(width, Long.BYTES));
    for (int word = Long.BYTES; word < width; word += Long.BYTES) {
      if (values.getLong(at + word) != low >> (Long.SIZE - 1)) {
        byte[] bytes = copyOfSlot(row);
        Bytes.reverse(bytes, 0, width);
        return new BigDecimal(new BigInteger(bytes), scale);
      }
    }
    return BigDecimal.valueOf(low, scale);
  }

  @Override
  void checkValues() {
    int precision = ((DataType.Decimal) type).precision();
    for (int row = 0; row < length; row++) {
      if (isValid(row) && value(row).precision() > precision) {
        throw ArrowException.Kind.MALFORMED.because(
            "%s in row %d has more digits than %s allows", value(row), row, type);
      }
    }
  }

  static final class Builder extends SlotBuilder {
    private static final int DIGITS_OF_A_LONG = 18;

    Builder(Field field) {
      super(field);
    }

    @Override
    void addValue(Object value) {
      BigDecimal scaled = scaled(decimal(value));
      if (scaled.precision() <= DIGITS_OF_A_LONG && width >= Long.BYTES) {
        long unscaled = scaled.scaleByPowerOfTen(scaled.scale()).longValue();
        values.appendLong(unscaled);
        for (int done = Long.BYTES; done < width; done += Long.BYTES) {
          values.appendLong(unscaled < 0 ? -1 : 0);
        }
        countValue();
        return;
      }
      byte[] bigEndian = scaled.unscaledValue().toByteArray();
      for (int i = 1; i <= width; i++) {
        values.appendByte(
            i <= bigEndian.length
                ? bigEndian[bigEndian.length - i]
                : bigEndian[0] >> (Byte.SIZE - 1));
      }
      countValue();
    }

    private BigDecimal decimal(Object value) {
      if (value instanceof BigDecimal decimal) {
        return decimal;
      } else if (value instanceof BigInteger integer) {
        return new BigDecimal(integer);
      } else if (value instanceof Long
          || value instanceof Integer
          || value instanceof Short
          || value instanceof Byte) {
        return BigDecimal.valueOf(((Number) value).longValue());
      }
      throw cannotHold(value);
    }

    private BigDecimal scaled(BigDecimal value) {
      var type = (DataType.Decimal) field.type();
      if (value.signum() == 0) {
        return BigDecimal.ZERO;
      }
      long digits = (long) value.precision() - value.scale() + type.scale();
      if (digits > type.precision()) {
        throw cannotHold(value.toString(), ": it has too many digits");
      }
      if (value.scale() > type.scale() && value.stripTrailingZeros().scale() > type.scale()) {
        throw cannotHold(value.toString(), ": round it first, or use a larger scale");
      }
      return value.setScale(type.scale(), RoundingMode.UNNECESSARY);
    }
  }
}
