package io.arrowflux.layout;

import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Finish;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The run-end layout: each run of equal values once, and the row at which it ends. */
public final class RunEndLayout extends IndirectLayout {
  final FixedLayout runEnds;
  private final Layout values;

  /** Where this slice starts among the rows that the run ends count. */
  private final int firstRow;

  RunEndLayout(DataType type, int length, FixedLayout runEnds, Layout values, int firstRow) {
    super(type, length, null);
    this.runEnds = runEnds;
    this.values = values;
    this.firstRow = firstRow;
  }

  static Layout read(DataType type, int length, BufferSource source) {
    var runs = (DataType.RunEndEncoded) type;
    var runEnds = (FixedLayout) LayoutKind.read(runs.runEnds(), source);
    Layout values = LayoutKind.read(runs.values(), runEnds.length, source);
    long end = 0;
    for (int run = 0; run < runEnds.length; run++) {
      if (!runEnds.isValid(run) || runEnds.bits(run) <= end) {
        throw ArrowException.Kind.MALFORMED.because(
            "run ends must rise, but %s follows %d",
            runEnds.isValid(run) ? runEnds.integerText(run) : "null", end);
      }
      end = runEnds.bits(run);
    }
    if (end < length) {
      throw ArrowException.Kind.MALFORMED.because("the run ends cover %d of %d rows", end, length);
    }
    return new RunEndLayout(type, length, runEnds, values, 0);
  }

  @Override
  public void write(BufferSink sink) {
    sink.node(length, 0);
    var ends = new FixedLayout.Builder(Field.required("", runEnds.type));
    runs().forEach(run -> ends.appendBits(runEnd(run)));
    ends.build(Finish.SNAPSHOT).write(sink);
    ownValues().write(sink);
  }

  /** One value per run. In a slice, this also includes the runs before and after the slice. */
  public Layout values() {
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
    return (int) Math.max(0, Math.min(length, runEnds.bits(run) - firstRow));
  }

  @Override
  public int nullCount() {
    return runs()
        .filter(values::isNull)
        .map(run -> runEnd(run) - (run == 0 ? 0 : runEnd(run - 1)))
        .sum();
  }

  @Override
  public Layout target(int row) {
    return values;
  }

  @Override
  public int targetRow(int row) {
    return runOf(row);
  }

  @Override
  public List<Layout> children() {
    return List.of(runEnds, values);
  }

  @Override
  public Layout withChildren(List<Layout> others) {
    return new RunEndLayout(type, length, runEnds, others.get(1), firstRow);
  }

  @Override
  public Layout slice(int from, int count, @Nullable Bitmap slicedValidity) {
    return new RunEndLayout(type, count, runEnds, values, firstRow + from);
  }

  @Override
  public int repeatsUntil(int row) {
    return runEnd(runOf(row));
  }

  @Override
  long valueBytes() {
    Layout own = ownValues();
    return (long) own.length * runEnds.width + own.ownBytes();
  }

  private IntStream runs() {
    return length == 0 ? IntStream.empty() : IntStream.rangeClosed(runOf(0), runOf(length - 1));
  }

  private Layout ownValues() {
    return length == 0
        ? values.slice(0, 0)
        : values.slice(runOf(0), runOf(length - 1) - runOf(0) + 1);
  }
}
