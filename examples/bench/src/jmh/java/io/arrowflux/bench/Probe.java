package io.arrowflux.bench;

import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Schema;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VectorSchemaRoot;

/** What both sides read of each batch: its row count, plus the last value of one column. */
record Probe(int position) {
  /** Reads the first int64 or float64 column. */
  static Probe of(Schema schema) {
    Set<DataType> numbers = Set.of(DataType.INT64, DataType.FLOAT64);
    return new Probe(
        IntStream.range(0, schema.fields().size())
            .filter(i -> numbers.contains(schema.field(i).type()))
            .findFirst()
            .orElseThrow());
  }

  long read(RecordBatch batch) {
    Column column = batch.column(position);
    int rows = batch.rowCount();
    if (column.isNull(rows - 1)) {
      return rows;
    }
    return rows
        + (column.type() instanceof DataType.Int
            ? column.getLong(rows - 1)
            : (long) column.getDouble(rows - 1));
  }

  long read(VectorSchemaRoot root) {
    FieldVector vector = root.getVector(position);
    int rows = root.getRowCount();
    if (vector.isNull(rows - 1)) {
      return rows;
    }
    return rows
        + (vector instanceof BigIntVector integers
            ? integers.get(rows - 1)
            : (long) ((Float8Vector) vector).get(rows - 1));
  }
}
