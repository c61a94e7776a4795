package io.arrowflux.column;

import io.arrowflux.layout.Layout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.SoftReference;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Supplies a batch's columns. Races are harmless: racing threads create equal columns, whose fields
 * are final.
 */
sealed interface BatchColumns {
  Layout layout(int index);

  Column column(int index);

  /** Whether some column lies in memory that a decoder is going to reuse. */
  boolean areLeased();

  /** Keeps each column once it is made. */
  final class Kept implements BatchColumns {
    /**
     * Calls {@link #make} through a handle in an array, which the JIT cannot see into or inline.
     * Otherwise the JIT would inline the construction of every kind of column into the user's
     * method, and have no inlining budget left for the getters in the loop that follows.
     */
    private static final MethodHandle[] MAKER = {findMaker()};

    private final @Nullable Layout[] layouts;
    private final IntFunction<Layout> loader;
    private @Nullable Column @Nullable [] columns;
    private @Nullable Boolean leased;

    /**
     * {@code loader} makes the layouts that are null. {@code leased} is null if it is not known.
     */
    Kept(@Nullable Layout[] layouts, IntFunction<Layout> loader, @Nullable Boolean leased) {
      this.layouts = layouts;
      this.loader = loader;
      this.leased = leased;
    }

    Kept(List<Layout> layouts) {
      this(layouts.toArray(new Layout[0]), layouts::get, null);
    }

    static Kept of(List<Column> columns) {
      var kept = new Kept(columns.stream().map(column -> column.layout).toList());
      kept.columns = columns.toArray(new Column[0]);
      return kept;
    }

    @Override
    public Layout layout(int index) {
      Layout layout = layouts[index];
      if (layout == null) {
        layout = loader.apply(index);
        layouts[index] = layout;
      }
      return layout;
    }

    @Override
    public Column column(int index) {
      @Nullable Column[] known = columns;
      Column column = known == null ? null : known[index];
      try {
        return column != null ? column : (Column) MAKER[0].invokeExact(this, index);
      } catch (RuntimeException | Error e) {
        throw e;
      } catch (Throwable undeclared) {
        throw new IllegalStateException(undeclared);
      }
    }

    private static MethodHandle findMaker() {
      try {
        return MethodHandles.lookup()
            .findVirtual(Kept.class, "make", MethodType.methodType(Column.class, int.class));
      } catch (ReflectiveOperationException e) {
        throw new LinkageError(e.getMessage(), e);
      }
    }

    @SuppressWarnings("UnusedMethod") // called through the handle
    private Column make(int index) {
      @Nullable Column[] known = columns;
      if (known == null) {
        known = new Column[layouts.length];
        columns = known;
      }
      Column column = Column.over(layout(index));
      known[index] = column;
      return column;
    }

    @Override
    public boolean areLeased() {
      Boolean known = leased;
      if (known == null) {
        known = false;
        for (int i = 0; i < layouts.length && !known; i++) {
          known = layout(i).isLeased();
        }
        leased = known;
      }
      return known;
    }
  }

  /**
   * Lets the garbage collector take the columns when memory is short, and then makes them again.
   */
  final class Remade implements BatchColumns {
    private final Supplier<BatchColumns> remake;
    private volatile SoftReference<BatchColumns> latest;

    Remade(BatchColumns first, Supplier<BatchColumns> remake) {
      this.remake = remake;
      latest = new SoftReference<>(first);
    }

    @Override
    public Layout layout(int index) {
      return current().layout(index);
    }

    @Override
    public Column column(int index) {
      return current().column(index);
    }

    @Override
    public boolean areLeased() {
      return false;
    }

    private BatchColumns current() {
      BatchColumns columns = latest.get();
      if (columns == null) {
        columns = remake.get();
        latest = new SoftReference<>(columns);
      }
      return columns;
    }
  }
}
