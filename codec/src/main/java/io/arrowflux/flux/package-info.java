/** Internal: decoding and encoding as Reactor operators, and the loops that drive any operator. */
@NullMarked
package io.arrowflux.flux;

import org.jspecify.annotations.NullMarked;
