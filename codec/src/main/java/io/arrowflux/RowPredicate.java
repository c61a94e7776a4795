package io.arrowflux;

import io.arrowflux.column.RecordBatch;

/** A test of one row of a batch. */
@FunctionalInterface
public interface RowPredicate {
  /** Whether to keep the row at a position. */
  boolean test(RecordBatch batch, int row);
}
