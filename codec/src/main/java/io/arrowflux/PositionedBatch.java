package io.arrowflux;

import io.arrowflux.column.RecordBatch;

/**
 * A batch, and where its stream goes on. Store the position together with the rows.
 *
 * @param next the position after the batch's last row
 */
public record PositionedBatch(RecordBatch batch, Position next) {}
