/**
 * Decoding and encoding under a server's limits, as a listener hears it. Knows nothing of Netty.
 */
@NullMarked
package io.arrowflux.transport.guard;

import org.jspecify.annotations.NullMarked;
