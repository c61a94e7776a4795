package io.arrowflux.text;

import io.arrowflux.column.Layouts;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.compute.PlainTypes;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.LayoutBuilder;
import io.arrowflux.layout.LayoutKind;
import io.arrowflux.memory.Finish;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The rows of one block, as they are read. */
final class PendingRows {
  final LayoutBuilder[] columns;
  private final Schema read;
  private final Schema result;
  private int count;

  /**
   * Values are read into the {@link PlainTypes} of {@code fields}, and the batch is then conformed
   * to {@code result}.
   */
  PendingRows(List<Field> fields, Schema result) {
    read = Schema.of(fields.stream().map(PlainTypes::of).toList());
    this.result = result;
    columns = read.fields().stream().map(LayoutKind::builder).toArray(LayoutBuilder[]::new);
  }

  void reserve(int rows) {
    Stream.of(columns)
        .filter(column -> !(column.field.type() instanceof DataType.FixedSizeList))
        .forEach(column -> column.reserve(rows));
  }

  void endRow() {
    count++;
  }

  /** Builds the batch, without any values that a failed row has left in some columns. */
  RecordBatch build() {
    List<Layout> layouts = new ArrayList<>();
    for (LayoutBuilder column : columns) {
      column.truncate(count);
      layouts.add(column.build(Finish.SNAPSHOT));
    }
    return Layouts.batch(read, count, Metadata.EMPTY, layouts).conformTo(result);
  }
}
