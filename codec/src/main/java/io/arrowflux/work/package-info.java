/** Internal: long computations, which the synchronous core hands to whoever has the threads. */
@NullMarked
package io.arrowflux.work;

import org.jspecify.annotations.NullMarked;
