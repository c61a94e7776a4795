package io.arrowflux.expression;

import io.arrowflux.compute.Concat;
import io.arrowflux.compute.Take;
import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.Layout;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.value.Misfit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** Takes each row from one of several operands. Only the one that is chosen can fail the row. */
public final class Choice {
  private Choice() {}

  /** The operands are tests and results by turns, and then the result for all other rows. */
  public static Node when(List<Node> operands, String text) {
    List<Node> tests = new ArrayList<>();
    List<Node> results = new ArrayList<>();
    for (int i = 0; i + 1 < operands.size(); i += 2) {
      tests.add(Logic.test(operands.get(i)));
      results.add(operands.get(i + 1));
    }
    results.add(operands.get(operands.size() - 1));
    List<Node> alike = alike(results, text);
    return new Node(
        alike.get(0).type(),
        columns ->
            choose(
                run(tests, columns),
                run(alike, columns),
                (test, row) -> (test.trueWord(row) & 1) != 0));
  }

  public static Node coalesce(List<Node> operands, String text) {
    List<Node> alike = alike(operands, text);
    return new Node(
        alike.get(0).type(),
        columns -> {
          List<Values> results = run(alike, columns);
          return choose(results.subList(0, results.size() - 1), results, Values::isValid);
        });
  }

  private interface Chooses {
    boolean test(Values test, int row);
  }

  private static Values choose(List<Values> tests, List<Values> results, Chooses chooses) {
    var outcome =
        new Outcome(Outcome.lengthOf(Stream.concat(tests.stream(), results.stream()).toList()));
    int[] starts = new int[results.size()];
    for (int i = 1; i < starts.length; i++) {
      starts[i] = Math.addExact(starts[i - 1], results.get(i - 1).length);
    }
    int[] rows = new int[outcome.length];
    for (int row = 0; row < rows.length; row++) {
      int chosen = 0;
      while (chosen < tests.size()
          && tests.get(chosen).faultAt(row) == null
          && !chooses.test(tests.get(chosen), row)) {
        chosen++;
      }
      String ofTest = chosen < tests.size() ? tests.get(chosen).faultAt(row) : null;
      String fault = ofTest != null ? ofTest : results.get(chosen).faultAt(row);
      if (fault != null) {
        outcome.fail(row, fault);
      }
      rows[row] = starts[chosen] + (row & results.get(chosen).mask());
    }
    Layout[] pieces = results.stream().map(Values::layout).toArray(Layout[]::new);
    Layout all =
        Concat.columns(List.of(Field.nullable("", pieces[0].type)), new Layout[][] {pieces}).get(0);
    return outcome.of(Take.rows(all, rows));
  }

  /** The operands, in a type that holds them all. */
  private static List<Node> alike(List<Node> operands, String text) {
    List<Node> computed =
        operands.stream().filter(each -> each.literal() == null && !each.isNull()).toList();
    Node model = computed.isEmpty() ? null : Literals.nullOf(commonType(computed));
    List<Node> adapted =
        operands.stream().map(each -> model == null ? each : Literals.like(model, each)).toList();
    DataType type = commonType(adapted);
    return adapted.stream().map(each -> Casts.to(type, each, text)).toList();
  }

  private static DataType commonType(List<Node> operands) {
    return operands.stream()
        .map(each -> Schema.of(Field.nullable("", each.type())))
        .reduce(Choice::common)
        .orElseThrow()
        .field(0)
        .type();
  }

  private static Schema common(Schema first, Schema second) {
    try {
      return Schema.common(first, second);
    } catch (ArrowException none) {
      throw new Misfit(
          first.field(0).type() + " and " + second.field(0).type() + " have no common type");
    }
  }

  private static List<Values> run(List<Node> nodes, IntFunction<Layout> columns) {
    return nodes.stream().map(each -> each.run(columns)).toList();
  }
}
