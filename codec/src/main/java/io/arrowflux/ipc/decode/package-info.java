/** Internal: messages to schemas and batches. Synchronous, with no I/O. */
@NullMarked
package io.arrowflux.ipc.decode;

import org.jspecify.annotations.NullMarked;
