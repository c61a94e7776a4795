package io.arrowflux.expression;

import io.arrowflux.compute.Scalars;
import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.LayoutBuilder;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.TimeUnit;
import io.arrowflux.value.Kind;
import io.arrowflux.value.Misfit;
import io.arrowflux.value.Numbers;
import io.arrowflux.value.Texts;
import io.arrowflux.value.Times;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Java values as operands. A literal takes the type of the other operand, if that type holds it
 * exactly.
 */
final class Literals {
  static final int MOST_DIGITS = 76;
  static final int MOST_DIGITS_IN_128_BITS = 38;

  private Literals() {}

  static Node of(@Nullable Object given) {
    if (given == null) {
      return nullOf(DataType.NULL);
    }
    Object value =
        given instanceof byte[] bytes
            ? bytes.clone()
            : given instanceof BigInteger whole ? new BigDecimal(whole) : given;
    for (DataType type : typesOf(value)) {
      Node node = tryAs(type, value);
      if (node != null) {
        return node;
      }
    }
    throw ArrowException.Kind.MISMATCH.because(
        "the %s %s cannot be a literal", given.getClass().getSimpleName(), given);
  }

  static String text(@Nullable Object value) {
    return value instanceof CharSequence
        ? "'" + value + "'"
        : value instanceof byte[] bytes
            ? "0x" + HexFormat.of().formatHex(bytes)
            : String.valueOf(value);
  }

  /**
   * Converts {@code operand} to the type of {@code other}, if it is a literal that the type holds.
   */
  static Node like(Node other, Node operand) {
    Object value = operand.literal();
    if (operand.isNull()) {
      return nullOf(other.type());
    } else if (value == null
        || other.literal() != null
        || !mayBecome(operand.kind(), other.kind())) {
      return operand;
    }
    Node same = tryAs(other.type(), value);
    if (same != null) {
      return same;
    } else if (operand.kind() == Kind.TEXT
        && other.kind() != Kind.TEXT) { // a time with more digits than the column's unit
      return of(
          other.kind() == Kind.TIME
              ? Times.toTime(value)
              : other.kind() == Kind.DURATION
                  ? Times.toDuration(value)
                  : Texts.moment(value.toString()));
    }
    return exactBeside(other, operand);
  }

  /** Beside a decimal, 0.1 means those digits, and not the float that is nearest to them. */
  static Node exactBeside(Node other, Node operand) {
    return other.type() instanceof DataType.Decimal
            && operand.literal() instanceof Number number
            && Double.isFinite(number.doubleValue())
            && fitsADecimal(Numbers.toDecimal(number))
        ? of(Numbers.toDecimal(number))
        : operand;
  }

  private static boolean fitsADecimal(BigDecimal value) {
    return value.scale() <= MOST_DIGITS
        && (long) value.precision() - Math.min(0, value.scale()) <= MOST_DIGITS;
  }

  static DataType.Decimal decimalOf(long digits, int scale) {
    int precision = (int) Math.max(1, Math.min(digits, MOST_DIGITS));
    return new DataType.Decimal(precision, scale, precision > MOST_DIGITS_IN_128_BITS ? 256 : 128);
  }

  static Node nullOf(DataType type) {
    Values nothing = Values.of(LayoutBuilder.of(type).appendNull().build());
    return new Node(type, columns -> nothing);
  }

  private static boolean mayBecome(Kind literal, Kind other) {
    boolean isTime =
        other.isTimestamp() || other == Kind.DATE || other == Kind.TIME || other == Kind.DURATION;
    return literal == other
        || (literal == Kind.TEXT && isTime)
        || (literal == Kind.DATE && other.isTimestamp());
  }

  private static @Nullable Node tryAs(DataType type, Object value) {
    LayoutBuilder builder = LayoutBuilder.of(type);
    try {
      Scalars.appender(type, RoundingMode.UNNECESSARY).append(builder, value);
    } catch (Misfit doesNotFit) {
      return null;
    }
    Layout layout = builder.build();
    return new Node(type, columns -> Values.of(layout), value);
  }

  /** In the order in which they are tried. */
  private static List<DataType> typesOf(Object value) {
    if (Numbers.isLong(value)) {
      return List.of(DataType.INT64);
    } else if (value instanceof BigDecimal decimal) {
      int scale = Math.max(0, decimal.scale());
      return List.of(
          decimalOf(Math.max(scale, (long) decimal.precision() - decimal.scale() + scale), scale));
    } else if (value instanceof Float) {
      return List.of(DataType.FLOAT32);
    } else if (value instanceof CharSequence) {
      return List.of(DataType.UTF8);
    }
    List<DataType> types =
        new ArrayList<>(List.of(DataType.FLOAT64, DataType.BOOL, DataType.BINARY));
    if (value instanceof LocalDate) {
      types.add(DataType.DATE32);
    }
    for (TimeUnit unit : TimeUnit.values()) {
      types.addAll(
          List.of(
              new DataType.Timestamp(unit, ""),
              new DataType.Timestamp(unit, "UTC"),
              new DataType.Time(unit),
              new DataType.Duration(unit)));
    }
    return types;
  }
}
