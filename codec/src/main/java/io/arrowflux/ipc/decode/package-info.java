/** Internal: bytes to messages, and messages to batches. Synchronous, with no I/O. */
@NullMarked
package io.arrowflux.ipc.decode;

import org.jspecify.annotations.NullMarked;
