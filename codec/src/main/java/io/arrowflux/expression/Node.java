package io.arrowflux.expression;

import io.arrowflux.compute.Take;
import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.Layout;
import io.arrowflux.schema.DataType;
import io.arrowflux.value.Kind;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An expression that was checked against a schema. One thread runs it at a time.
 *
 * @param literal the Java value, if it is a literal, whose type may then be adapted to its
 *     neighbour's
 */
public record Node(
    DataType type, Function<IntFunction<Layout>, Values> step, @Nullable Object literal) {
  public Node(DataType type, Function<IntFunction<Layout>, Values> step) {
    this(type, step, null);
  }

  /** Given a batch's columns by their positions. */
  Values run(IntFunction<Layout> columns) {
    return step.apply(columns);
  }

  /**
   * The column for a batch of so many rows.
   *
   * @throws ArrowException naming the first row that failed, counted from {@code firstRow}
   */
  public Layout evaluate(IntFunction<Layout> columns, int rows, long firstRow) {
    Values values = run(columns);
    for (int row = 0; values.faults != null && row < rows; row++) {
      String fault = values.faultAt(row);
      if (fault != null) {
        throw ArrowException.Kind.MISMATCH.because("in row %d, %s", firstRow + row, fault);
      }
    }
    return values.length == rows ? values.layout() : Take.rows(values.layout(), new int[rows]);
  }

  Node then(DataType result, UnaryOperator<Values> next) {
    return new Node(result, columns -> next.apply(run(columns)));
  }

  Node with(Node other, DataType result, BinaryOperator<Values> next) {
    return new Node(result, columns -> next.apply(run(columns), other.run(columns)));
  }

  Kind kind() {
    return Kind.of(type);
  }

  boolean isNull() {
    return type instanceof DataType.Null;
  }
}
