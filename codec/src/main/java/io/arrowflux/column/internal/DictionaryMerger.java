package io.arrowflux.column.internal;

import io.arrowflux.column.Column;
import io.arrowflux.column.DictionaryColumn;
import io.arrowflux.memory.Finish;

/** One dictionary that serves several columns. Indices that it has handed out stay valid. */
public interface DictionaryMerger {
  /** Takes in a column's dictionary, and returns the column's indices into the merged one. */
  Column add(DictionaryColumn column);

  Dictionary build(Finish finish);
}
