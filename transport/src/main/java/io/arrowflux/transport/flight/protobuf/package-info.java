/** A protobuf reader that checks every length, and a writer. Knows nothing of Flight. */
@NullMarked
package io.arrowflux.transport.flight.protobuf;

import org.jspecify.annotations.NullMarked;
