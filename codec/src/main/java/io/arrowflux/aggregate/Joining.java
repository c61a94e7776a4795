package io.arrowflux.aggregate;

import io.arrowflux.column.Layouts;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.compute.Take;
import io.arrowflux.error.ArrowException;
import io.arrowflux.expression.Comparison;
import io.arrowflux.layout.FixedLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.LayoutKind;
import io.arrowflux.memory.Finish;
import io.arrowflux.pipeline.Computation;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.value.Misfit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Adds a table's columns to a stream's rows. Each batch sees one version of the table. */
public final class Joining implements Computation {
  /** Repeated keys can turn one batch into any number of rows, so they go out in parts. */
  private static final int ROWS_PER_PART = 1 << 16;

  private static final long BYTES_PER_PART = 8 << 20;

  private final Schema source;
  private final Schema schema;
  private final int[] keys;
  private final boolean keepsUnmatched;
  private final Supplier<TableIndex> tables;
  private @Nullable RecordBatch batch;
  private @Nullable TableIndex table;
  private int[][] matches = {};

  /**
   * The size of each row of the stream's batch. Needed only if a row may match several rows of the
   * table.
   */
  private long[] leftBytes = {};

  private int row;
  private int match;

  public Joining(
      Schema source,
      Schema schema,
      int[] keys,
      boolean keepsUnmatched,
      Supplier<TableIndex> tables) {
    this.source = source;
    this.schema = schema;
    this.keys = keys;
    this.keepsUnmatched = keepsUnmatched;
    this.tables = tables;
  }

  /** Fails if the keys cannot be compared, or both sides have a column of one name. */
  public static Schema schemaOf(
      Schema source,
      List<String> sourceKeys,
      Schema table,
      List<String> tableKeys,
      boolean keepsUnmatched) {
    for (int i = 0; i < tableKeys.size(); i++) {
      DataType own = LayoutKind.decoded(source.field(sourceKeys.get(i)).type());
      DataType other = LayoutKind.decoded(table.field(tableKeys.get(i)).type());
      try {
        if (!own.equals(other)) {
          Comparison.requireComparable(own, other);
        }
        if (isDecimalAndFloat(own, other) || isDecimalAndFloat(other, own)) {
          throw new Misfit(own + " and " + other + " hold 0.1 differently; cast one to the other");
        }
      } catch (Misfit misfit) {
        throw ArrowException.Kind.MISMATCH
            .because("as keys, %s", misfit.getMessage())
            .inField(sourceKeys.get(i));
      }
    }
    List<Field> fields = new ArrayList<>(source.fields());
    for (Field field : table.fields()) {
      if (tableKeys.contains(field.name())) {
        continue;
      } else if (source.contains(field.name())) {
        throw ArrowException.Kind.MISMATCH.because(
            "both the stream and the table have a column \"%s\"; rename or drop one", field.name());
      }
      fields.add(
          new Field(
              field.name(), field.type(), field.nullable() || keepsUnmatched, field.metadata()));
    }
    return Schema.of(fields).withMetadata(source.metadata());
  }

  @Override
  public void accept(RecordBatch next) {
    source.requireSameFields(next.schema());
    batch = next;
  }

  @Override
  public boolean hasWork() {
    return batch != null;
  }

  @Override
  public boolean isHeavy() {
    return batch != null && (Computation.isLarge(batch) || tables.get().mostMatches > 1);
  }

  @Override
  public void work(Consumer<RecordBatch> out) {
    RecordBatch left = Objects.requireNonNull(batch);
    if (table == null) {
      table = tables.get();
      matches = table.matches(Layouts.of(left.select(keys)));
      leftBytes = table.mostMatches > 1 ? TableIndex.bytesByRow(left) : new long[0];
    }
    RecordBatch joined = nextPart(left, table);
    if (row == matches.length) {
      batch = null;
      table = null;
      matches = new int[0][];
      row = 0;
    }
    if (joined.rowCount() > 0) {
      out.accept(joined);
    }
  }

  private static boolean isDecimalAndFloat(DataType one, DataType other) {
    return one instanceof DataType.Decimal && other instanceof DataType.FloatingPoint;
  }

  private RecordBatch nextPart(RecordBatch left, TableIndex right) {
    long room = Math.max(BYTES_PER_PART, 2 * left.byteSize());
    long most = Math.max(ROWS_PER_PART, left.rowCount());
    int[] own =
        new int
            [(int) Math.min(most, (long) (matches.length - row) * Math.max(1, right.mostMatches))];
    var others = new FixedLayout.Builder(Field.nullable("", DataType.INT32));
    while (row < matches.length && others.length() < own.length && room > 0) {
      int[] found = matches[row];
      own[others.length()] = row;
      if (found.length > 0) {
        room -= right.rowBytes[found[match]] + (match > 0 ? leftBytes[row] : 0);
        others.appendBits(found[match++]);
      } else if (keepsUnmatched) {
        others.appendNull();
      }
      if (match == found.length) {
        match = 0;
        row++;
      }
    }
    var indices = (FixedLayout) others.build(Finish.SNAPSHOT);
    boolean eachOnce = right.mostMatches <= 1 && indices.length == left.rowCount();
    List<Layout> columns =
        new ArrayList<>(
            Layouts.of(eachOnce ? left : left.take(Arrays.copyOf(own, indices.length))));
    Layouts.of(right.values).forEach(column -> columns.add(Take.lookedUp(column, indices)));
    return Layouts.batch(schema, indices.length, left.metadata(), columns);
  }
}
