/** Internal: the format's FlatBuffer tables and framing, each with its reader beside its writer. */
@NullMarked
package io.arrowflux.ipc.format;

import org.jspecify.annotations.NullMarked;
