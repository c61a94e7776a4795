/**
 * Internal: bytes to whole messages and back. The one place where a body is allocated and charged.
 */
@NullMarked
package io.arrowflux.ipc.framing;

import org.jspecify.annotations.NullMarked;
