/** Reads and writes Protocol Buffers' wire format, for Flight and for Kotlin's metadata. */
@NullMarked
package io.arrowflux.protobuf;

import org.jspecify.annotations.NullMarked;
