package io.arrowflux.expression;

import io.arrowflux.layout.FixedLayout;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.value.Counts;
import io.arrowflux.value.Kind;
import io.arrowflux.value.Misfit;
import io.arrowflux.value.Numbers;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.function.BinaryOperator;

/** The operations on two numbers. Integers and decimals are exact, or their row has a fault. */
public enum Arithmetic {
  PLUS,
  MINUS,
  TIMES,
  /** Always gives a float64. */
  DIVIDED_BY,
  /** Has the sign of the dividend. */
  REMAINDER;

  private static final int DIGITS_OF_UINT64 = 20;

  public Node of(Node first, Node second, String text) {
    if (Counts.isCounted(first.type()) || Counts.isCounted(second.type())) {
      return TimeArithmetic.of(this, first, second, text);
    }
    Node left = number(Literals.exactBeside(second, first), text);
    Node right = number(Literals.exactBeside(first, second), text);
    boolean exact =
        !(left.type() instanceof DataType.FloatingPoint
            || right.type() instanceof DataType.FloatingPoint);
    if (!exact || this == DIVIDED_BY) {
      return left.with(right, DataType.FLOAT64, (one, other) -> ofReals(one, other, exact, text));
    } else if (isLong(left.type()) && isLong(right.type())) {
      return left.with(
          right, DataType.INT64, (one, other) -> ofLongs(one, other, DataType.INT64, text));
    }
    return ofDecimals(
        left,
        right,
        decimalType(digitsOf(left.type()), digitsOf(right.type())),
        this::apply,
        this == REMAINDER,
        text);
  }

  /** An exact division, to so many digits after the point. */
  public static Node divide(
      Node first, Node second, int scale, RoundingMode rounding, String text) {
    Node left = number(first, text);
    Node right = number(second, text);
    DataType.Decimal dividend = digitsOf(left.type());
    long digits =
        (long) dividend.precision() - dividend.scale() + digitsOf(right.type()).scale() + scale + 1;
    return ofDecimals(
        left,
        right,
        narrowed(digits, scale, dividend, digitsOf(right.type())),
        (one, other) -> one.divide(other, scale, rounding),
        true,
        text);
  }

  static boolean isLong(DataType type) {
    return type instanceof DataType.Int && !type.equals(DataType.UINT64);
  }

  /** Of integers, or of counts of one unit of time. */
  Values ofLongs(Values first, Values second, DataType type, String text) {
    Outcome outcome = Outcome.of(first, second);
    long[] left = first.longs();
    long[] right = second.longs();
    int leftMask = first.mask();
    int rightMask = second.mask();
    long[] results = new long[outcome.length];
    String fault = text + (this == REMAINDER ? " divides by zero" : " overflows " + type);
    for (int row = 0; row < results.length; row++) {
      long one = left[row & leftMask];
      long other = right[row & rightMask];
      long result;
      boolean fails;
      if (this == PLUS) {
        result = one + other;
        fails = ((one ^ result) & (other ^ result)) < 0;
      } else if (this == MINUS) {
        result = one - other;
        fails = ((one ^ other) & (one ^ result)) < 0;
      } else if (this == TIMES) {
        result = one * other;
        fails = Math.multiplyHigh(one, other) != result >> (Long.SIZE - 1);
      } else {
        fails = other == 0;
        result = fails ? 0 : one % other;
      }
      results[row] = result;
      if (fails) {
        outcome.fail(row, fault);
      }
    }
    return outcome.of(type, results);
  }

  private Values ofReals(Values first, Values second, boolean exact, String text) {
    Outcome outcome = Outcome.of(first, second);
    double[] left = first.reals();
    double[] right = second.reals();
    int leftMask = first.mask();
    int rightMask = second.mask();
    double[] results = new double[outcome.length];
    for (int row = 0; row < results.length; row++) {
      double one = left[row & leftMask];
      double other = right[row & rightMask];
      results[row] =
          this == TIMES
              ? one * other
              : this == PLUS
                  ? one + other
                  : this == MINUS ? one - other : this == DIVIDED_BY ? one / other : one % other;
    }
    String fault = text + " divides by zero";
    for (int row = 0; exact && row < results.length; row++) {
      if (right[row & rightMask] == 0) {
        outcome.fail(row, fault);
      }
    }
    return outcome.of(results);
  }

  private static Node ofDecimals(
      Node first,
      Node second,
      DataType.Decimal type,
      BinaryOperator<BigDecimal> operation,
      boolean divides,
      String text) {
    String overflow = text + " overflows " + type;
    String byZero = text + " divides by zero";
    String inexact = text + " needs rounding";
    return first.with(
        second,
        type,
        (left, right) -> {
          Outcome outcome = Outcome.of(left, right);
          var results = new FixedLayout.Builder(Field.nullable("", type));
          results.reserve(outcome.length);
          for (int row = 0; row < outcome.length; row++) {
            BigDecimal result = BigDecimal.ZERO;
            try {
              if (outcome.isValid(row)) {
                result =
                    operation
                        .apply(left.decimal(row), right.decimal(row))
                        .setScale(type.scale(), RoundingMode.UNNECESSARY);
              }
            } catch (ArithmeticException e) {
              outcome.fail(row, divides && right.decimal(row).signum() == 0 ? byZero : inexact);
            }
            if (result.precision() > type.precision()) {
              outcome.fail(row, overflow);
              result = BigDecimal.ZERO;
            }
            results.appendDecimal(result);
          }
          return outcome.of(results.build());
        });
  }

  private BigDecimal apply(BigDecimal left, BigDecimal right) {
    return this == PLUS
        ? left.add(right)
        : this == MINUS
            ? left.subtract(right)
            : this == TIMES ? left.multiply(right) : left.remainder(right);
  }

  private DataType.Decimal decimalType(DataType.Decimal left, DataType.Decimal right) {
    if (this == TIMES) {
      return narrowed(
          (long) left.precision() + right.precision(), left.scale() + right.scale(), left, right);
    }
    int scale = Math.max(left.scale(), right.scale());
    long whole = Math.max(left.precision() - left.scale(), right.precision() - right.scale());
    return narrowed(whole + scale + (this == REMAINDER ? 0 : 1), scale, left, right);
  }

  /**
   * Many readers lack decimals of 256 bits, so a result has them only if an operand or its scale
   * needs them.
   */
  private static DataType.Decimal narrowed(
      long digits, int scale, DataType.Decimal left, DataType.Decimal right) {
    int most = Literals.MOST_DIGITS_IN_128_BITS;
    if (Math.abs((long) scale) > Literals.MOST_DIGITS) {
      throw new Misfit(
          "the result would have a scale of " + scale + "; round an operand with a cast");
    }
    boolean wide = left.precision() > most || right.precision() > most || scale >= most;
    return Literals.decimalOf(
        wide ? Math.max(digits, scale) : Math.min(Math.max(digits, scale), most), scale);
  }

  private static DataType.Decimal digitsOf(DataType type) {
    if (type instanceof DataType.Int whole) {
      return new DataType.Decimal(Long.toString(Numbers.greatest(whole)).length(), 0);
    } else if (type instanceof DataType.Decimal decimal) {
      return decimal;
    }
    throw new Misfit("an exact division needs integers or decimals, and not " + type);
  }

  /** The operand as a number whose values are longs, doubles or decimals. */
  static Node number(Node operand, String text) {
    if (operand.isNull()) {
      return Literals.nullOf(DataType.INT64);
    } else if (operand.kind() != Kind.NUMBER) {
      throw new Misfit(operand.type() + " is no number");
    }
    return operand.type().equals(DataType.UINT64)
        ? Casts.to(new DataType.Decimal(DIGITS_OF_UINT64, 0), operand, text)
        : operand;
  }
}
