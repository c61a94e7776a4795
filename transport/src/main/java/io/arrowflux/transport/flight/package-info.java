/** Arrow Flight servers and clients, and a Flight SQL client, on Reactor Netty's HTTP/2. */
@NullMarked
package io.arrowflux.transport.flight;

import org.jspecify.annotations.NullMarked;
