/** Java records to batches and back, starting from {@link io.arrowflux.rows.Rows}. */
@NullMarked
package io.arrowflux.rows;

import org.jspecify.annotations.NullMarked;
