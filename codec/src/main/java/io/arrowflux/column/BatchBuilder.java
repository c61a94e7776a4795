package io.arrowflux.column;

import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Packing;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Makes a {@link RecordBatch}, by rows of natural values or, without boxing, column by column.
 *
 * <pre>{@code
 * RecordBatch batch = RecordBatch.builder(schema).addRow("ABC", 101.5).addRow("XYZ", null).build();
 * }</pre>
 *
 * <p>It is for one thread and one batch. After an exception, discard it.
 */
public final class BatchBuilder {
  private final Schema schema;
  private final List<ColumnBuilder> columns;

  /** Counts the rows of a schema that has no columns. */
  private final ColumnBuilder rows = ColumnBuilder.of(DataType.NULL);

  /** What all batches that were added have in common. */
  private @Nullable Metadata metadata;

  BatchBuilder(Schema schema) {
    this.schema = schema;
    columns = schema.fields().stream().map(Layout::builder).toList();
  }

  /** The builder of the column at a position. */
  public ColumnBuilder column(int index) {
    return columns.get(index);
  }

  /** The builder of the column with a name. */
  public ColumnBuilder column(String name) {
    return columns.get(schema.indexOf(name));
  }

  /** Appends one value to each column; see {@link ColumnBuilder#append}. */
  public BatchBuilder addRow(@Nullable Object... values) {
    if (values.length != columns.size()) {
      throw ArrowException.Kind.MISMATCH.because(
          "expected a row of %d values, found %d", columns.size(), values.length);
    }
    for (int i = 0; i < values.length; i++) {
      columns.get(i).append(values[i]);
    }
    rows.appendNull();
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
    metadata =
        metadata == null || metadata.equals(batch.metadata()) ? batch.metadata() : Metadata.EMPTY;
    rows.copy(new NullColumn(DataType.NULL, batch.rowCount()), 0, batch.rowCount());
    for (int i = 0; i < columns.size(); i++) {
      columns.get(i).copy(batch.column(i), 0, batch.rowCount());
    }
    return this;
  }

  /**
   * The rows so far.
   *
   * @throws ArrowException if the columns differ in length
   */
  public RecordBatch build() {
    int rowCount = columns.isEmpty() ? rows.length() : columns.get(0).length();
    return RecordBatch.ofEqualLengths(
        schema,
        rowCount,
        Objects.requireNonNullElse(metadata, Metadata.EMPTY),
        Packing.pack(finish -> columns.stream().map(column -> column.build(finish)).toList()));
  }
}
