package io.arrowflux.cli;

import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.DataType;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.IntToLongFunction;
import java.util.stream.LongStream;

/** A row count and a checksum of every value in order, however the rows are batched. */
final class Totals {
  private static final long MIXER = 0x9e3779b97f4a7c15L;

  private long rows;
  private long[] columnSums = {};

  void add(RecordBatch batch) {
    rows += batch.rowCount();
    columnSums = Arrays.copyOf(columnSums, batch.schema().fields().size());
    for (int i = 0; i < columnSums.length; i++) {
      Column column = batch.column(i);
      IntToLongFunction hash = hashOfRow(column);
      for (int row = 0; row < column.length(); row++) {
        columnSums[i] =
            columnSums[i] * MIXER + (column.isNull(row) ? MIXER : hash.applyAsLong(row));
      }
    }
  }

  long rows() {
    return rows;
  }

  boolean matches(Totals other) {
    return rows == other.rows && checksum() == other.checksum();
  }

  @Override
  public String toString() {
    return String.format(Locale.ROOT, "%,d rows, checksum %016x", rows, checksum());
  }

  private long checksum() {
    return LongStream.of(columnSums).reduce(0, (sum, next) -> sum * MIXER + next);
  }

  /** The last way suits every type; the others are quicker. */
  private static IntToLongFunction hashOfRow(Column column) {
    DataType type = column.type();
    if (type instanceof DataType.Timestamp
        || (type instanceof DataType.Int integer && integer.signed())) {
      return column::getLong;
    } else if (type instanceof DataType.FloatingPoint) {
      return row -> Double.doubleToLongBits(column.getDouble(row));
    } else if (type instanceof DataType.Utf8) {
      return row -> Arrays.hashCode(column.getBytes(row));
    }
    return row -> column.slice(row, 1).hashCode();
  }
}
