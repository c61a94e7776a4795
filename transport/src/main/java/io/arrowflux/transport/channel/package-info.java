/**
 * Moves bytes through a Netty channel under backpressure, and closes it so that the peer knows why.
 */
@NullMarked
package io.arrowflux.transport.channel;

import org.jspecify.annotations.NullMarked;
