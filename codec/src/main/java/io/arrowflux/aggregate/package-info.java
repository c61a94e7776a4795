/** Sums up rows by key, over a whole stream or in windows of time, and joins rows to a table. */
@NullMarked
package io.arrowflux.aggregate;

import org.jspecify.annotations.NullMarked;
