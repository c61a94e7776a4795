/** Arrow streams in the binary messages of a WebSocket. */
@NullMarked
package io.arrowflux.transport.websocket;

import org.jspecify.annotations.NullMarked;
