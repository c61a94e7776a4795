/** The kernels, a file per verb. Each chooses its loop once for a column. */
@NullMarked
package io.arrowflux.compute;

import org.jspecify.annotations.NullMarked;
