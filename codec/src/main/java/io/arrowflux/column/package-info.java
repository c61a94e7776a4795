/** Immutable batches and columns, and the builders that make them. Each layout has one class. */
@NullMarked
package io.arrowflux.column;

import org.jspecify.annotations.NullMarked;
