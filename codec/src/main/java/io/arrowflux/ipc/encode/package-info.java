/** Internal: batches to messages. Synchronous, with no I/O. */
@NullMarked
package io.arrowflux.ipc.encode;

import org.jspecify.annotations.NullMarked;
