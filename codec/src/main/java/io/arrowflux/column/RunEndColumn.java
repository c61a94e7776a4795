package io.arrowflux.column;

import io.arrowflux.column.internal.BufferSink;
import io.arrowflux.column.internal.BufferSource;
import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Finish;
import io.arrowflux.schema.DataType;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A column that stores each run of equal values once. The getters find a row's run by binary
 * search; to be faster, walk the runs.
 */
public final class RunEndColumn extends IndirectColumn {
  final IntegerColumn runEnds;
  private final Column values;

  /** Where this slice starts among the rows that the run ends count. */
  private final int firstRow;

  RunEndColumn(DataType type, int length, IntegerColumn runEnds, Column values, int firstRow) {
    super(type, length, null);
    this.runEnds = runEnds;
    this.values = values;
    this.firstRow = firstRow;
  }

  static Column read(DataType type, int length, BufferSource source) {
    var runs = (DataType.RunEndEncoded) type;
    var runEnds = (IntegerColumn) Layout.read(runs.runEnds(), source);
    Column values = Layout.read(runs.values(), runEnds.length, source);
    long end = 0;
    for (int run = 0; run < runEnds.length; run++) {
      if (!runEnds.isValid(run) || runEnds.bits(run) <= end) {
        throw ArrowException.Kind.MALFORMED.because(
            "run ends must rise, but %s follows %d", String.valueOf(runEnds.get(run)), end);
      }
      end = runEnds.bits(run);
    }
    if (end < length) {
      throw ArrowException.Kind.MALFORMED.because("the run ends cover %d of %d rows", end, length);
    }
    return new RunEndColumn(type, length, runEnds, values, 0);
  }

  @Override
  void write(BufferSink sink) {
    sink.node(length, 0);
    ColumnBuilder ends = ColumnBuilder.of(runEnds.type);
    runs().forEach(run -> ends.appendLong(runEnd(run)));
    ends.build(Finish.SNAPSHOT).write(sink);
    ownValues().write(sink);
  }

  /** One value per run. A slice also keeps the runs around it. */
  public Column values() {
    return values;
  }

  /** The position in {@link #values} of the run that a row belongs to. */
  public int runOf(int row) {
    int target = firstRow + Objects.checkIndex(row, length);
    int low = 0;
    int high = runEnds.length - 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (runEnds.bits(middle) > target) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  /** The row after a run's last, from 0 to this column's length. */
  public int runEnd(int run) {
    return (int) Math.max(0, Math.min(length, runEnds.getLong(run) - firstRow));
  }

  @Override
  public int nullCount() {
    return runs()
        .filter(values::isNull)
        .map(run -> runEnd(run) - (run == 0 ? 0 : runEnd(run - 1)))
        .sum();
  }

  @Override
  Column target(int row) {
    return values;
  }

  @Override
  int targetRow(int row) {
    return runOf(row);
  }

  @Override
  Column slice(int from, int count, @Nullable Bitmap slicedValidity) {
    return new RunEndColumn(type, count, runEnds, values, firstRow + from);
  }

  @Override
  int repeatsUntil(int row) {
    return runEnd(runOf(row));
  }

  @Override
  long valueBytes() {
    Column own = ownValues();
    return (long) own.length * runEnds.width + own.byteSize();
  }

  private IntStream runs() {
    return length == 0 ? IntStream.empty() : IntStream.rangeClosed(runOf(0), runOf(length - 1));
  }

  private Column ownValues() {
    return length == 0
        ? values.slice(0, 0)
        : values.slice(runOf(0), runOf(length - 1) - runOf(0) + 1);
  }
}
