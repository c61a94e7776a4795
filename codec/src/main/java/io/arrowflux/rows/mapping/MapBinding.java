package io.arrowflux.rows.mapping;

import static io.arrowflux.error.ArrowException.Kind.MISMATCH;

import io.arrowflux.column.BatchBuilder;
import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.Schema;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Rows as maps from their columns' names.
 *
 * @param declared null to read whatever columns come
 */
public record MapBinding(@Nullable Schema declared) implements Binding {
  /** Gives a batch's or a struct's column at a position. */
  interface Columns {
    Column at(Object parent, int position);
  }

  public MapBinding {
    if (declared != null
        && declared.fields().stream().map(field -> field.name()).distinct().count()
            < declared.fields().size()) {
      throw new IllegalArgumentException("a Map cannot hold two columns of one name: " + declared);
    }
  }

  static Reader reader(Schema wanted, Schema found, Columns columns) {
    int[] positions =
        wanted.fields().stream().mapToInt(field -> RecordShape.find(field.name(), found)).toArray();
    var readers = new SlotReader[positions.length];
    for (int i = 0; i < readers.length; i++) {
      readers[i] = NaturalMapping.slot(wanted.field(i)).bind(found.field(positions[i]));
    }
    return (parent, row, heap) -> {
      @Nullable Object[] values = new Object[heap.spendOnElements(readers.length)];
      for (int i = 0; i < values.length; i++) {
        values[i] = readers[i].read(columns.at(parent, positions[i]), row, heap);
      }
      return new RowMap(wanted, values);
    };
  }

  @Override
  public Schema schema() {
    if (declared == null) {
      throw new IllegalStateException("these rows have no schema; use Rows.ofMaps(schema)");
    }
    return declared;
  }

  @Override
  public Writer writer() {
    List<Slot> slots = schema().fields().stream().map(NaturalMapping::slot).toList();
    return (batch, row) -> append(slots, (BatchBuilder) batch, (Map<?, ?>) row);
  }

  @Override
  public Readers readers() {
    return found ->
        reader(
            declared == null ? found : declared,
            found,
            (batch, position) -> ((RecordBatch) batch).column(position));
  }

  @Override
  public String toString() {
    return declared == null ? "Map" : "Map as " + declared;
  }

  private long append(List<Slot> slots, BatchBuilder batch, Map<?, ?> row) {
    long bytes = 0;
    int used = 0;
    for (int i = 0; i < slots.size(); i++) {
      String name = slots.get(i).field().name();
      Object value = row.get(name);
      used += value != null || row.containsKey(name) ? 1 : 0;
      bytes += slots.get(i).append(batch.column(i), value);
    }
    if (used < row.size()) {
      throw MISMATCH.because(
          "a row has keys that name no column: %s",
          row.keySet().stream().filter(key -> !schema().contains(String.valueOf(key))).toList());
    }
    return bytes;
  }
}
