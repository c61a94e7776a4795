package io.arrowflux.expression;

import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.LayoutKind;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.value.Misfit;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An expression as it was written, before it is bound to a schema.
 *
 * @param columns the names of the columns that it reads
 * @param isColumn whether it is a column and no more
 */
public record Term(
    String text, Set<String> columns, boolean isColumn, Function<Schema, Node> binder) {
  /** Makes a step of its operands. It throws a {@link Misfit} if their types do not suit it. */
  public interface Step {
    /** The text is that of the whole step, for faults. */
    Node of(List<Node> operands, String text);
  }

  public static Term column(String name) {
    return new Term(
        name.matches("[\\p{L}_][\\p{L}\\d_]*") ? name : '"' + name + '"',
        Set.of(name),
        true,
        schema -> {
          int position = schema.indexOf(name);
          return new Node(
              schema.field(position).type(), columns -> Values.of(columns.apply(position)));
        });
  }

  /** Fails if no Arrow type has such values. */
  public static Term literal(@Nullable Object value) {
    Node node = Literals.of(value);
    return new Term(Literals.text(value), Set.of(), false, schema -> node);
  }

  public static Term of(String text, List<Term> operands, Step step) {
    Set<String> columns =
        operands.stream().flatMap(each -> each.columns.stream()).collect(Collectors.toSet());
    return new Term(
        text,
        columns,
        false,
        schema -> {
          List<Node> nodes = operands.stream().map(each -> each.bindDecoded(schema)).toList();
          try {
            return step.of(nodes, text);
          } catch (Misfit | ArrowException e) {
            throw new ArrowException(
                ArrowException.Kind.MISMATCH, "in " + text + ", " + Casts.reasonOf(e), e);
          }
        });
  }

  /** Fails with an error that names the part whose types do not fit. */
  public Node bind(Schema schema) {
    if (!isColumn && columns.size() == 1) {
      int position = schema.indexOf(columns.iterator().next());
      if (schema.field(position).type() instanceof DataType.Dictionary encoded) {
        Node onValues =
            binder.apply(
                Schema.of(Field.nullable(schema.field(position).name(), encoded.values())));
        return new Node(onValues.type(), new OverDictionary(onValues, position));
      }
    }
    return binder.apply(schema);
  }

  /** As {@link #bind}, with plain values in place of a dictionary or runs. */
  public Node bindDecoded(Schema schema) {
    Node node = bind(schema);
    while (!LayoutKind.decoded(node.type()).equals(node.type())) {
      node = Casts.to(LayoutKind.decoded(node.type()), node, text);
    }
    return node;
  }

  /** As {@link #bind}, for a test. */
  public Node bindTest(Schema schema) {
    return of(text, List.of(this), (operands, whole) -> Logic.test(operands.get(0))).bind(schema);
  }
}
