/**
 * Decodes and encodes a call's streams under its server's limits, and reports them to the listener.
 */
@NullMarked
package io.arrowflux.transport.guard;

import org.jspecify.annotations.NullMarked;
