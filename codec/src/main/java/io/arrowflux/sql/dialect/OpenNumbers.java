package io.arrowflux.sql.dialect;

import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.value.Floats;
import io.arrowflux.value.Misfit;
import io.arrowflux.value.Numbers;
import io.arrowflux.value.Texts;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;

/**
 * Chooses a type for numbers whose digits the database does not declare, from the first values of
 * the result.
 */
public final class OpenNumbers {
  static final int MOST_DIGITS = 76;
  private static final int DECIMAL128_DIGITS = 38;

  /** Extra digits after the point that are reserved for later values, if the precision has room. */
  private static final int SPARE_DIGITS = 8;

  private OpenNumbers() {}

  /** Whether a type is, or is an array of, such numbers. */
  public static boolean isIn(DataType type) {
    return type.equals(Dialect.ANY_NUMBER)
        || (type instanceof DataType.ListOf list && isIn(list.element().type()));
  }

  static DataType decimal(int precision, int scale) {
    return new DataType.Decimal(precision, scale, precision > DECIMAL128_DIGITS ? 256 : 128);
  }

  static Field decide(Field open, List<Object> values, boolean all) {
    if (open.type() instanceof DataType.ListOf list) {
      UnaryOperator<Object> parts = Conversions.of(list, list, null);
      List<Object> items =
          values.stream()
              .flatMap(value -> ((List<?>) parts.apply(value)).stream())
              .filter(Objects::nonNull)
              .map(Object.class::cast)
              .toList();
      return open.withType(new DataType.ListOf(decide(list.element(), items, all), false));
    }
    return open.withType(
        typeOf(
            values.stream()
                .map(
                    value ->
                        value instanceof Number number ? number : Texts.number(value.toString()))
                .toList(),
            all));
  }

  /**
   * A decimal if one holds all the numbers. Otherwise, as with NaN, a float64 if that holds them,
   * and text if not.
   */
  static DataType typeOf(List<Number> numbers, boolean all) {
    long whole = 1;
    long scale = 0;
    for (Number number : numbers) {
      if (number instanceof Double real && !Double.isFinite(real)) {
        return realOrText(numbers);
      }
      BigDecimal digits = Numbers.toDecimal(number);
      whole = Math.max(whole, (long) digits.precision() - digits.scale());
      scale = Math.max(scale, digits.scale());
    }
    long needed = whole + scale;
    if (needed > MOST_DIGITS) {
      return realOrText(numbers);
    }
    int precision =
        needed + (all ? 0 : SPARE_DIGITS) <= DECIMAL128_DIGITS ? DECIMAL128_DIGITS : MOST_DIGITS;
    return decimal(
        precision, (int) (scale + (all ? 0 : Math.min(SPARE_DIGITS, (precision - needed) / 2))));
  }

  static boolean areReals(List<Number> numbers) {
    try {
      numbers.forEach(number -> Floats.toFloat(number, Double.SIZE, RoundingMode.UNNECESSARY));
      return true;
    } catch (Misfit inexact) {
      return false;
    }
  }

  private static DataType realOrText(List<Number> numbers) {
    return areReals(numbers) ? DataType.FLOAT64 : DataType.UTF8;
  }
}
