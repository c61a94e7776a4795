/** Apache Arrow IPC as Reactor operators. Start with {@link io.arrowflux.ArrowFlux}. */
@NullMarked
package io.arrowflux;

import org.jspecify.annotations.NullMarked;
