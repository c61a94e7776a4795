/** A bridge to Arrow Java, an optional dependency that no other package needs. */
@NullMarked
package io.arrowflux.arrowjava;

import org.jspecify.annotations.NullMarked;
