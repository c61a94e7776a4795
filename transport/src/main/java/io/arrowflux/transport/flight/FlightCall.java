package io.arrowflux.transport.flight;

import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.transport.Peer;
import io.netty.handler.codec.http.HttpHeaders;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One call, as its server sees it. Handlers also find it in their context, under this class. */
public final class FlightCall {
  private final Peer peer;
  private final FlightHeaders headers;
  private FlightHeaders responseHeaders = FlightHeaders.EMPTY;
  private FlightHeaders trailers = FlightHeaders.EMPTY;
  private boolean headersAreSent;
  private Runnable onHeaders = () -> {};
  private volatile @Nullable String user;
  private volatile boolean uncompressed;

  FlightCall(Peer peer, FlightHeaders headers) {
    this.peer = peer;
    this.headers = headers;
  }

  /** Who calls, and from where. */
  public Peer peer() {
    return peer;
  }

  /** What the caller sent. */
  public FlightHeaders headers() {
    return headers;
  }

  /** Whom the server's {@link FlightAuthenticator} took the caller for, if it has one. */
  public Optional<String> user() {
    return Optional.ofNullable(user);
  }

  /**
   * Adds headers to the response. They go out with its first message, or after 100 ms. Any that are
   * added later go out with the trailers.
   */
  public synchronized void addHeaders(FlightHeaders more) {
    if (headersAreSent) {
      addTrailers(more);
    } else {
      responseHeaders = responseHeaders.and(more);
      onHeaders.run();
    }
  }

  /**
   * Sends this call's batches uncompressed, whatever the server's options, for a client that needs
   * that.
   */
  public void sendUncompressed() {
    uncompressed = true;
  }

  /** Adds trailers, which go out with the status, whether the call succeeds or fails. */
  public synchronized void addTrailers(FlightHeaders more) {
    trailers = trailers.and(more);
  }

  void setUser(String name) {
    user = name;
  }

  synchronized void sendHeaders(HttpHeaders out) {
    headersAreSent = true;
    responseHeaders.addTo(out);
  }

  synchronized void sendTrailers(HttpHeaders out) {
    trailers.addTo(out);
  }

  synchronized void whenHeadersAreAdded(Runnable action) {
    onHeaders = action;
  }

  EncodeOptions encoding(EncodeOptions usual) {
    return uncompressed ? usual.withCompression(Compression.NONE) : usual;
  }
}
