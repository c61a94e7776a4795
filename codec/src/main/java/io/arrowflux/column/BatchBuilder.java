package io.arrowflux.column;

import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.LayoutBuilder;
import io.arrowflux.layout.LayoutKind;
import io.arrowflux.memory.Packing;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import java.util.List;
import java.util.Objects;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes a {@link RecordBatch}, by rows of natural values or, without boxing, column by column.
 *
 * <pre>{@code
 * RecordBatch batch = RecordBatch.builder(schema).addRow("ABC", 101.5).addRow("XYZ", null).build();
 * }</pre>
 *
 * <p>It is for one thread and one batch. A row or batch that is refused leaves it as it was.
 */
public final class BatchBuilder {
  private final Schema schema;
  private final List<ColumnBuilder> columns;

  private final LayoutBuilder rowsWithoutColumns = LayoutBuilder.of(DataType.NULL);

  /** The metadata of the added batches, kept only if all of them have the same. */
  private @Nullable Metadata metadata;

  BatchBuilder(Schema schema) {
    this.schema = schema;
    columns = schema.fields().stream().map(LayoutKind::builder).map(ColumnBuilder::new).toList();
  }

  /** The builder of the column at a position. */
  public ColumnBuilder column(int index) {
    return columns.get(index);
  }

  /** The builder of the column with a name. */
  public ColumnBuilder column(String name) {
    return columns.get(schema.indexOf(name));
  }

  /** Makes room for {@code rows} more rows; see {@link ColumnBuilder#reserve}. */
  public BatchBuilder reserve(int rows) {
    columns.forEach(column -> column.reserve(rows));
    return this;
  }

  /** Appends one value to each column; see {@link ColumnBuilder#append}. */
  public BatchBuilder addRow(@Nullable Object... values) {
    if (values.length != columns.size()) {
      throw ArrowException.Kind.MISMATCH.because(
          "expected a row of %d values, found %d", columns.size(), values.length);
    }
    addToEach(1, (column, i) -> column.append(values[i]));
    return this;
  }

  /**
   * Appends all rows of a batch with the same fields. Dictionaries are merged, and metadata is kept
   * if all batches that are added have the same.
   *
   * @throws ArrowException if the fields differ, or indices or offsets cannot hold the result
   */
  public BatchBuilder addRows(RecordBatch batch) {
    schema.requireSameFields(batch.schema());
    addToEach(
        batch.rowCount(), (column, i) -> column.layout.copy(batch.layout(i), 0, batch.rowCount()));
    metadata =
        metadata == null || metadata.equals(batch.metadata()) ? batch.metadata() : Metadata.EMPTY;
    return this;
  }

  /**
   * The rows so far.
   *
   * @throws ArrowException if the columns differ in length
   */
  public RecordBatch build() {
    int rowCount = columns.isEmpty() ? rowsWithoutColumns.length() : columns.get(0).length();
    return RecordBatch.ofEqualLengths(
        schema,
        rowCount,
        Objects.requireNonNullElse(metadata, Metadata.EMPTY),
        Packing.pack(
            finish -> columns.stream().map(column -> column.layout.build(finish)).toList()));
  }

  /** Adds {@code count} rows to every column, or to none. */
  private void addToEach(int count, ObjIntConsumer<ColumnBuilder> add) {
    if (columns.isEmpty()) {
      rowsWithoutColumns.countValues(count);
    }
    for (int i = 0; i < columns.size(); i++) {
      ColumnBuilder column = columns.get(i);
      int before = column.length();
      try {
        add.accept(column, i);
      } catch (RuntimeException e) {
        column.layout.truncate(before);
        columns.subList(0, i).forEach(done -> done.layout.truncate(done.length() - count));
        throw e;
      }
    }
  }
}
