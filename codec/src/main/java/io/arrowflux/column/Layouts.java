package io.arrowflux.column;

import io.arrowflux.expression.Term;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.LayoutBuilder;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Gives our other packages the layouts behind the public classes, and wraps layouts in them. It is
 * not for users.
 *
 * @hidden
 */
@SuppressWarnings({"exports", "InvalidBlockTag"}) // javadoc does take @hidden on a class
public final class Layouts {
  private static final int OBJECT_BYTES_PER_COLUMN = 128;

  private Layouts() {}

  public static Layout of(Column column) {
    return column.layout;
  }

  public static Layout of(RecordBatch batch, int index) {
    return batch.layout(index);
  }

  public static List<Layout> of(RecordBatch batch) {
    return batch.layouts();
  }

  public static LayoutBuilder of(ColumnBuilder builder) {
    return builder.layout;
  }

  public static Term of(Expr expression) {
    return expression.term;
  }

  public static Column column(Layout layout) {
    return Column.over(layout);
  }

  /** Wraps layouts in a batch without validating them. */
  public static RecordBatch batch(
      Schema schema, int rows, Metadata metadata, List<Layout> layouts) {
    return new RecordBatch(schema, rows, metadata, layouts);
  }

  /** A batch whose null layouts {@code loader} makes on first use. Nothing is checked. */
  public static RecordBatch lazyBatch(
      Schema schema,
      int rows,
      Metadata metadata,
      @Nullable Layout[] layouts,
      IntFunction<Layout> loader,
      boolean leased) {
    return new RecordBatch(schema, rows, metadata, new BatchColumns.Kept(layouts, loader, leased));
  }

  /** An equal batch, which gives up its columns when memory is short and gets them again on use. */
  public static RecordBatch remadeBatch(RecordBatch first, Supplier<RecordBatch> remake) {
    return new RecordBatch(
        first.schema(),
        first.rowCount(),
        first.metadata(),
        new BatchColumns.Remade(first.columns, () -> remake.get().columns));
  }

  /** The batch with each layout changed to one of the same type and length. */
  public static RecordBatch map(RecordBatch batch, UnaryOperator<Layout> change) {
    return new RecordBatch(
        batch.schema(), batch.rowCount(), batch.metadata(), batch.mapColumns(change));
  }

  /** The batch for one partition. {@code rows} must be in ascending order. */
  public static RecordBatch part(RecordBatch batch, int[] rows) {
    return batch.part(rows);
  }

  /** The batch itself or, if a decoder is going to reuse its memory, a copy. */
  public static RecordBatch keepable(RecordBatch batch) {
    return batch.columns.areLeased() ? batch.copy() : batch;
  }

  /** About what a batch's objects take, so that tiny batches count too. */
  public static long objectBytes(RecordBatch batch) {
    return (1L + batch.schema().fields().size()) * OBJECT_BYTES_PER_COLUMN;
  }

  /** The batch under a schema that has the same fields. */
  public static RecordBatch withSchema(RecordBatch batch, Schema schema) {
    return new RecordBatch(schema, batch.rowCount(), batch.metadata(), batch.columns);
  }
}
