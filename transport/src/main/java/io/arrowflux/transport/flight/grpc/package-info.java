/** gRPC's messages, headers and flow control on an HTTP/2 stream. Knows nothing of Flight. */
@NullMarked
package io.arrowflux.transport.flight.grpc;

import org.jspecify.annotations.NullMarked;
