/** A call's decoding and encoding, under its server's limits and as a listener hears it. */
@NullMarked
package io.arrowflux.transport.guard;

import org.jspecify.annotations.NullMarked;
