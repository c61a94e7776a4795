/** The options for reading and writing Arrow IPC, and its raw frames. */
@NullMarked
package io.arrowflux.ipc;

import org.jspecify.annotations.NullMarked;
