package io.arrowflux.transport;

import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * The other end of a connection.
 *
 * @param protocol {@code tcp}, {@code http}, {@code websocket}, {@code flight}, {@code webflux} or
 *     {@code mvc}
 * @param address where the peer is, if that is known
 */
public record Peer(String protocol, @Nullable SocketAddress address) {
  @Override
  public String toString() {
    return address == null ? protocol + " peer" : protocol + " peer " + address;
  }
}
