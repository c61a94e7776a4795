package io.arrowflux.expression;

import io.arrowflux.schema.DataType;
import io.arrowflux.value.Kind;
import java.time.Duration;
import java.util.List;
import java.util.stream.DoubleStream;

/** Changes the sign of a number or a duration. */
public final class Signs {
  private Signs() {}

  /** Multiplies a number by -1, since subtracting from 0 would give 0.0 in place of -0.0. */
  public static Node negate(Node operand, String text) {
    return operand.kind() == Kind.DURATION
        ? Arithmetic.MINUS.of(Literals.of(Duration.ZERO), operand, text)
        : Arithmetic.TIMES.of(operand, Literals.of(-1), text);
  }

  public static Node abs(Node operand, String text) {
    if (operand.type() instanceof DataType.FloatingPoint) {
      return operand.then(
          DataType.FLOAT64,
          values ->
              Outcome.of(values).of(DoubleStream.of(values.reals()).map(Math::abs).toArray()));
    }
    Node zero = Literals.of(operand.kind() == Kind.DURATION ? Duration.ZERO : 0);
    // Evaluate the operand only once. Otherwise nested calls would take exponential time.
    var given = new Node(operand.type(), columns -> Values.of(columns.apply(0)));
    Node chosen =
        Choice.when(List.of(Comparison.less(given, zero), negate(given, text), given), text);
    return operand.then(
        chosen.type(),
        values -> {
          Values result = chosen.run(any -> values.layout());
          return Outcome.of(values, result).of(result.layout());
        });
  }
}
