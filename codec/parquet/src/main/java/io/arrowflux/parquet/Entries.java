package io.arrowflux.parquet;

import io.arrowflux.layout.Layout;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of one leaf column: an entry for each value, null or empty list, with the levels that
 * {@link Node} explains.
 *
 * @param definitions null if all entries have the greatest level
 * @param repetitions null if the column lies in no list
 * @param values those that are not null
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record Entries(
    int count, int @Nullable [] definitions, int @Nullable [] repetitions, Layout values) {}
