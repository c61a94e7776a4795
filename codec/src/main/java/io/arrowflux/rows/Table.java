package io.arrowflux.rows;

import io.arrowflux.column.BatchBuilder;
import io.arrowflux.column.Column;
import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.Schema;
import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** A record class as the columns of a batch. There is one per class, with its bound readers. */
final class Table {
  /** Peers choose the schemas, so their readers must not pile up. */
  private static final int MOST_READERS = 16;

  private static final MethodHandle BUILDER_AT =
      Handles.virtual(BatchBuilder.class, "column", ColumnBuilder.class, int.class);
  private static final MethodHandle COLUMN_AT =
      Handles.virtual(RecordBatch.class, "column", Column.class, int.class);

  private static final ClassValue<Table> TABLES =
      new ClassValue<>() {
        @Override
        protected Table computeValue(Class<?> type) {
          return new Table(Mappings.shapeOf(type));
        }
      };

  private final RecordShape shape;
  private final Schema schema;
  private final RecordWriter writer;
  private final Map<List<RecordShape.Match>, RecordReader> readers = new ConcurrentHashMap<>();

  private Table(RecordShape shape) {
    this.shape = shape;
    schema = Schema.of(shape.fields());
    writer = RecordWriter.of(shape, BUILDER_AT);
  }

  static Table of(Class<? extends Record> type) {
    return TABLES.get(type);
  }

  Schema schema() {
    return schema;
  }

  /** Returns about how many bytes the record took. */
  long append(BatchBuilder batch, Record record) {
    return writer.append(batch, record);
  }

  RecordBatch toBatch(Iterable<? extends Record> records) {
    BatchBuilder batch = RecordBatch.builder(schema);
    for (Record record : records) {
      append(batch, Objects.requireNonNull(record, "a record is null"));
    }
    return batch.build();
  }

  RecordReader bind(Schema found) {
    List<RecordShape.Match> matches = shape.match(found);
    RecordReader reader = readers.get(matches);
    if (reader == null) {
      reader = RecordReader.of(shape, matches, COLUMN_AT);
      if (readers.size() >= MOST_READERS) {
        readers.clear();
      }
      readers.put(matches, reader);
    }
    return reader;
  }
}
