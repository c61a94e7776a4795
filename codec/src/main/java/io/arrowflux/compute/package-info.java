/** The compute kernels, one file for each operation. Each chooses its loop once for a column. */
@NullMarked
package io.arrowflux.compute;

import org.jspecify.annotations.NullMarked;
