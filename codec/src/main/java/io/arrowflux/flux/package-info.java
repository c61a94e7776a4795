/** Internal: the Reactor operators, which drive the synchronous core under backpressure. */
@NullMarked
package io.arrowflux.flux;

import org.jspecify.annotations.NullMarked;
