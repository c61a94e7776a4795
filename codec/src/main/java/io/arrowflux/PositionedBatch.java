package io.arrowflux;

import io.arrowflux.column.RecordBatch;

/**
 * A batch, and the position from which to resume after it. Store the position together with the
 * rows.
 *
 * @param next the position after the batch's last row
 */
public record PositionedBatch(RecordBatch batch, Position next) {}
