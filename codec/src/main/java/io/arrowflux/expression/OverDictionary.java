package io.arrowflux.expression;

import io.arrowflux.compute.Take;
import io.arrowflux.layout.Dictionary;
import io.arrowflux.layout.DictionaryLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.LayoutBuilder;
import io.arrowflux.memory.Finish;
import java.lang.ref.WeakReference;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates an expression of one dictionary column on the dictionary's values, once for all the
 * batches that share them. For a large dictionary, it does so only after enough rows have used it.
 */
final class OverDictionary implements Function<IntFunction<Layout>, Values> {
  private final Node onValues;
  private final int position;

  /** A weak reference, so that an idle stream does not keep its last dictionary in memory. */
  private WeakReference<@Nullable Dictionary> last = new WeakReference<>(null);

  private long rowsOfLast;

  /** The result for each of the last dictionary's values, followed by the result for a null. */
  private @Nullable Values results;

  OverDictionary(Node onValues, int position) {
    this.onValues = onValues;
    this.position = position;
  }

  @Override
  public Values apply(IntFunction<Layout> columns) {
    var column = (DictionaryLayout) columns.apply(position);
    Dictionary dictionary = column.dictionary;
    Dictionary before = last.get();
    if (before == null || !before.isSameAs(dictionary)) {
      rowsOfLast = 0;
      results = null;
    }
    last = new WeakReference<>(dictionary);
    rowsOfLast += column.length;
    if (rowsOfLast < dictionary.length()) {
      Layout decoded = Take.decoded(column);
      return onValues.run(any -> decoded);
    } else if (results == null) {
      LayoutBuilder values = LayoutBuilder.of(dictionary.values().type);
      values.copy(dictionary.values(), 0, dictionary.length());
      Layout withNull = values.appendNull().build(Finish.SNAPSHOT);
      results = onValues.run(any -> withNull);
    }
    long[] indices = column.indices.allBits();
    int[] rows = new int[indices.length];
    for (int row = 0; row < rows.length; row++) {
      rows[row] = column.isValid(row) ? (int) indices[row] : dictionary.length();
    }
    return results.take(rows);
  }
}
