package io.arrowflux.aggregate;

import io.arrowflux.column.Layouts;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.expression.Node;
import io.arrowflux.expression.Term;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.LayoutKind;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import io.arrowflux.value.Misfit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An aggregation's keys and aggregates, checked against a schema. Each subscription has its own.
 */
public final class Plan {
  /** One aggregate, as it was written. */
  public record Wanted(String name, Summary summary, Term input) {
    public String text() {
      return summary.name().toLowerCase(Locale.ROOT) + "(" + input.text() + ")";
    }
  }

  final Schema source;
  final List<Field> keyFields = new ArrayList<>();
  private final List<Field> resultFields = new ArrayList<>();
  private final List<Wanted> aggregates;

  /** The keys, and then the aggregates' inputs. */
  private final List<Node> inputs = new ArrayList<>();

  private final long maxBytes;

  /** Fails if a column is missing, or has a type that does not suit. */
  public Plan(Schema source, List<String> keys, List<Wanted> aggregates, long maxBytes) {
    this.source = source;
    this.aggregates = aggregates;
    this.maxBytes = maxBytes;
    for (String key : keys) {
      Node column = Term.column(key).bind(source);
      inputs.add(column);
      keyFields.add(
          new Field(
              key,
              LayoutKind.decoded(column.type()),
              source.field(key).nullable()
                  || !LayoutKind.decoded(column.type()).equals(column.type()),
              source.field(key).metadata()));
    }
    for (Wanted each : aggregates) {
      Node input =
          each.summary == Summary.COUNT ? each.input.bind(source) : each.input.bindDecoded(source);
      inputs.add(input);
      try {
        resultFields.add(
            new Field(
                each.name,
                each.summary.resultOf(input.type()),
                each.summary != Summary.COUNT,
                Metadata.EMPTY));
      } catch (Misfit misfit) {
        throw ArrowException.Kind.MISMATCH.because("in %s, %s", each.text(), misfit.getMessage());
      }
    }
  }

  /** The result's schema: these fields, then the keys, then the aggregates. */
  public Schema schemaAfter(List<Field> leading) {
    List<Field> fields = Stream.of(leading, keyFields, resultFields).flatMap(List::stream).toList();
    Set<String> names = new HashSet<>();
    for (Field field : fields) {
      if (!names.add(field.name())) {
        throw ArrowException.Kind.MISMATCH.because(
            "the result would have two columns named \"%s\"; rename an aggregate with as()",
            field.name());
      }
    }
    return Schema.of(fields);
  }

  /** A batch's keys, and then its aggregates' inputs. */
  List<Layout> inputsOf(RecordBatch batch, long firstRow) {
    return inputs.stream()
        .map(input -> input.evaluate(i -> Layouts.of(batch, i), batch.rowCount(), firstRow))
        .toList();
  }

  List<Accumulator> newAccumulators() {
    return IntStream.range(0, aggregates.size())
        .mapToObj(
            i ->
                aggregates
                    .get(i)
                    .summary
                    .start(inputs.get(keyFields.size() + i).type(), aggregates.get(i).text()))
        .toList();
  }

  void requireWithinLimit(long bytes, long keys) {
    if (bytes > maxBytes) {
      throw ArrowException.Kind.LIMIT_EXCEEDED.because(
          "the aggregation holds more than %d bytes, for %d keys; the option is maxStateBytes",
          maxBytes, keys);
    }
  }
}
