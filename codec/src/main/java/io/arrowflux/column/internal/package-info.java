/** Internal: what the IPC reader and writer need of columns, and users do not. */
@NullMarked
package io.arrowflux.column.internal;

import org.jspecify.annotations.NullMarked;
