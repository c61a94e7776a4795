package io.arrowflux.layout;

import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.BytesBuilder;
import io.arrowflux.memory.Finish;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Builds a {@link RunEndLayout}, joining equal values that follow one another. */
final class RunEndBuilder extends LayoutBuilder {
  private final DataType.RunEndEncoded type;
  private final int width;
  private final BytesBuilder runEnds = new BytesBuilder();
  private final LayoutBuilder values;

  /** What the last run holds, while it may still grow: a value's key, or a {@link SourceRun}. */
  private @Nullable Object openRun;

  private int builtRuns;

  RunEndBuilder(Field field) {
    super(field);
    type = (DataType.RunEndEncoded) field.type();
    width = FixedLayout.widthOf(type.runEnds().type());
    values = LayoutKind.builder(type.values());
  }

  @Override
  public void addEncoded(Layout source, int row) {
    addRow(single -> single.copy(source, row, row + 1));
    countValue();
  }

  @Override
  void addNull() {
    addRow(
        single -> {
          try {
            single.appendNull();
          } catch (ArrowException e) {
            throw named(e);
          }
        });
    countValue();
  }

  @Override
  void addFiller() {
    addEmptySlot();
    countValue();
  }

  @Override
  void addEmptySlot() {
    addRow(LayoutBuilder::addFiller);
  }

  @Override
  void copySlots(Layout source, int from, int to) {
    var column = (RunEndLayout) source;
    requireEnd((long) length() + to - from);
    for (int run = column.runOf(from), last = column.runOf(to - 1); run <= last; run++) {
      long end = (long) length() + Math.min(to, column.runEnd(run)) - from;
      if (openRun instanceof SourceRun open && open.is(column.values(), run)) {
        extendRun(end);
      } else {
        values.copy(column.values(), run, run + 1);
        startRun(new SourceRun(column.values(), run), end);
      }
    }
  }

  @Override
  void reserveSlots(int rows) {}

  @Override
  void truncateSlots(int rows) {
    Bytes ends = runEnds.snapshot();
    int before = ends.length() / width;
    int runs = rows == 0 ? 0 : before;
    while (runs > 1 && ends.getSigned((runs - 2) * width, width) >= rows) {
      runs--;
    }
    runEnds.truncate(runs * width);
    values.truncate(runs);
    if (runs > builtRuns) {
      extendRun(rows);
    }
    if (runs < before) {
      openRun = runs > builtRuns ? values.build(Finish.SNAPSHOT).key(runs - 1) : null;
    }
  }

  @Override
  public Layout build(Finish finish) {
    openRun = null; // the built column shares the last run end
    builtRuns = values.length();
    var ends =
        new FixedLayout(type.runEnds().type(), values.length(), null, runEnds.build(finish), width);
    return new RunEndLayout(type, length(), ends, values.build(finish), 0);
  }

  private void addRow(Consumer<LayoutBuilder> append) {
    requireEnd(length() + 1L);
    LayoutBuilder single = LayoutKind.builder(type.values());
    append.accept(single);
    Layout column = single.build(Finish.SNAPSHOT);
    String key = column.key(0);
    if (key.equals(openRun)) {
      extendRun(length() + 1L);
    } else {
      values.copy(column, 0, 1);
      startRun(key, length() + 1L);
    }
  }

  private void startRun(Object content, long end) {
    runEnds.appendNumber(end, width);
    openRun = content;
  }

  private void extendRun(long end) {
    runEnds.setNumber(runEnds.length() - width, end, width);
  }

  private void requireEnd(long end) {
    if (width == Short.BYTES && end > Short.MAX_VALUE) {
      throw named(
          ArrowException.Kind.LIMIT_EXCEEDED.because(
              "int16 run ends reach at most %d rows, not %d", Short.MAX_VALUE, end));
    }
  }

  private record SourceRun(Layout values, int run) {
    @SuppressWarnings("ReferenceEquality") // slices of one column share its values
    boolean is(Layout otherValues, int otherRun) {
      return values == otherValues && run == otherRun;
    }
  }
}
