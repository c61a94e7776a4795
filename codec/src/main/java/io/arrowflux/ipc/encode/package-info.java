/** Internal: batches to messages, and messages to chunks. Synchronous, with no I/O. */
@NullMarked
package io.arrowflux.ipc.encode;

import org.jspecify.annotations.NullMarked;
