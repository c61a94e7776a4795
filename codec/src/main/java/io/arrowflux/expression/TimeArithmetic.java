package io.arrowflux.expression;

import io.arrowflux.schema.DataType;
import io.arrowflux.schema.TimeUnit;
import io.arrowflux.value.Kind;
import io.arrowflux.value.Misfit;
import java.util.Collections;
import java.util.List;

/** Adds and subtracts timestamps, dates and durations, in the finer of their units. */
final class TimeArithmetic {
  private TimeArithmetic() {}

  static Node of(Arithmetic operation, Node left, Node right, String text) {
    if (left.isNull() || right.isNull()) {
      return Literals.nullOf(DataType.NULL);
    }
    boolean plus = operation == Arithmetic.PLUS;
    boolean minus = operation == Arithmetic.MINUS;
    if (plus && left.kind() == Kind.DURATION && right.kind() != Kind.DURATION) {
      return of(operation, right, left, text);
    }
    Node subtrahend = minus && right.kind() != Kind.DURATION ? Literals.like(left, right) : right;
    TimeUnit unit = Collections.max(List.of(unitOf(left), unitOf(subtrahend)));
    Node first = inUnit(unit, left, text);
    Node second = inUnit(unit, subtrahend, text);
    boolean shifts = (plus || minus) && second.kind() == Kind.DURATION;
    if (!shifts && !(minus && first.kind() == second.kind())) {
      throw new Misfit("it is not defined for " + left.type() + " and " + right.type());
    }
    DataType type = shifts ? first.type() : new DataType.Duration(unit);
    return first.with(second, type, (one, other) -> operation.ofLongs(one, other, type, text));
  }

  private static TimeUnit unitOf(Node operand) {
    if (operand.type() instanceof DataType.Timestamp timestamp) {
      return timestamp.unit();
    } else if (operand.type() instanceof DataType.Duration duration) {
      return duration.unit();
    } else if (operand.kind() == Kind.DATE) {
      return TimeUnit.SECOND;
    }
    throw new Misfit(
        "a time can be combined with a timestamp, date or duration, and not with "
            + operand.type());
  }

  /** A date becomes the timestamp of its start. */
  private static Node inUnit(TimeUnit unit, Node operand, String text) {
    String zone =
        operand.type() instanceof DataType.Timestamp timestamp ? timestamp.timezone() : "";
    return Casts.to(
        operand.kind() == Kind.DURATION
            ? new DataType.Duration(unit)
            : new DataType.Timestamp(unit, zone),
        operand,
        text);
  }
}
