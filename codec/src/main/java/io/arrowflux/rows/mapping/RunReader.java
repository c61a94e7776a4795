package io.arrowflux.rows.mapping;

import io.arrowflux.column.Column;
import io.arrowflux.column.Layouts;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.layout.BinaryLayout;
import io.arrowflux.rows.reflect.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Makes objects from a batch whose plain columns it copies out, a run of rows at a time. That is
 * about twice as fast as asking each column for each value.
 */
final class RunReader implements Binding.Reader {
  /** A power of two. */
  private static final int RUN = 256;

  private static final int FEWEST_ROWS = 16;

  /**
   * A run's strings are created before they are demanded, so runs are used only if the texts are
   * short.
   */
  private static final int MOST_TEXT_PER_ROW = 1024;

  private static final Object[] NONE = {};
  private static final MethodHandle INDEX_IN_RUN =
      Handles.ofStatic(MethodHandles.lookup(), "indexInRun", int.class, int.class);

  /**
   * @param kind null for a column that is read value by value
   */
  private record Source(int position, @Nullable ValueArray kind, boolean nullable) {}

  private final RecordReader plain;
  private final List<Source> sources = new ArrayList<>();

  /** Reads from an {@code Object[]} with each source's array, or else its column. */
  private final RecordReader fromRuns;

  /** Fills an array with a run's objects. Null if some column is read value by value. */
  private final @Nullable MethodHandle wholeRun;

  RunReader(RecordFactory factory, List<RecordShape.Match> matches, RecordReader plain) {
    this.plain = plain;
    Map<Integer, MethodHandle> values = new HashMap<>();
    for (RecordShape.Match match : matches) {
      Slot slot = factory.shape().slots().get(match.property());
      ValueArray kind = ValueArray.of(slot);
      boolean copied = kind.element == slot.javaType() && kind.takesAllOf(match.field().type());
      int index = sources.size();
      sources.add(new Source(match.position(), copied ? kind : null, slot.field().nullable()));
      values.put(
          match.property(),
          copied
              ? element(kind, index)
              : MethodHandles.filterArguments(
                  slot.bind(match.field()).handle(), 0, Handles.elementAt(index, Column.class)));
    }
    fromRuns = new RecordReader(factory, values);
    wholeRun =
        sources.stream().allMatch(source -> source.kind != null) ? loop(fromRuns.handle()) : null;
  }

  @Override
  public Object read(Object columns, int row, HeapAllowance heap) {
    return plain.read(columns, row, heap);
  }

  @Override
  public IntFunction<Object[]> inRuns(RecordBatch batch, HeapAllowance heap) {
    if (batch.rowCount() < FEWEST_ROWS || !takesRuns(batch, heap)) {
      return plain.inRuns(batch, heap);
    }
    Object[] run =
        sources.stream()
            .map(
                source ->
                    source.kind == null
                        ? batch.column(source.position)
                        : source.kind.create(Math.min(RUN, batch.rowCount())))
            .toArray();
    return row -> {
      Object[] made = indexInRun(row) == 0 ? readRun(batch, row, run, heap) : NONE;
      return made.length > 0 ? made : new Object[] {fromRuns.read(run, row, heap)};
    };
  }

  /**
   * Whether the batch can be read in runs. If so, its texts are charged to the allowance now. If
   * not, the row-by-row reader finds the row that fails, if any.
   */
  private boolean takesRuns(RecordBatch batch, HeapAllowance heap) {
    long textBytes = 0;
    for (Source source : sources) {
      Column column = batch.column(source.position);
      if (source.kind != null && !source.nullable && column.nullCount() > 0) {
        return false;
      }
      if (source.kind == ValueArray.TEXTS) {
        if (((BinaryLayout) Layouts.of(column)).firstInvalidText() >= 0) {
          return false;
        }
        textBytes += column.byteSize();
      }
    }
    return textBytes <= (long) MOST_TEXT_PER_ROW * batch.rowCount() && heap.trySpend(textBytes, 0);
  }

  /** Copies the columns, and returns the objects that could be made in one go. */
  private Object[] readRun(RecordBatch batch, int from, Object[] run, HeapAllowance heap) {
    int count = Math.min(RUN, batch.rowCount() - from);
    for (int i = 0; i < run.length; i++) {
      Source source = sources.get(i);
      if (source.kind != null) {
        source.kind.read(batch.column(source.position), from, run[i], count);
      }
    }
    if (wholeRun == null || !heap.trySpend(0, count * fromRuns.properties())) {
      return NONE;
    }

    var made = new Object[count];
    try {
      wholeRun.invokeExact(made, (Object) run, heap);
      return made;
    } catch (Throwable e) {
      // Return the objects made so far. The failure is raised again at its row, after those have
      // been emitted.
      return Arrays.stream(made).takeWhile(Objects::nonNull).toArray();
    }
  }

  /** {@code made[i] = read(run, i, heap)} for all of {@code made}, compiled as one method. */
  private static MethodHandle loop(MethodHandle read) {
    MethodHandle store =
        MethodHandles.collectArguments(MethodHandles.arrayElementSetter(Object[].class), 2, read);
    MethodType step =
        MethodType.methodType(
            void.class, int.class, Object[].class, Object.class, HeapAllowance.class);
    return MethodHandles.countedLoop(
        MethodHandles.arrayLength(Object[].class),
        null,
        MethodHandles.permuteArguments(store, step, 1, 0, 2, 0, 3));
  }

  private static MethodHandle element(ValueArray kind, int index) {
    MethodHandle value =
        MethodHandles.filterArguments(
            MethodHandles.arrayElementGetter(kind.element.arrayType()),
            0,
            Handles.elementAt(index, kind.element.arrayType()),
            INDEX_IN_RUN);
    return MethodHandles.dropArguments(value, 2, HeapAllowance.class);
  }

  private static int indexInRun(int row) {
    return row & (RUN - 1);
  }
}
