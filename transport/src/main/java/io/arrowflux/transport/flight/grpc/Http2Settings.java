package io.arrowflux.transport.flight.grpc;

import io.arrowflux.transport.channel.Channels;
import java.util.EnumSet;
import reactor.netty.http.HttpProtocol;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.client.HttpClientConfig;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerConfig;

/** Makes a user's server or client speak HTTP/2 as gRPC needs it. Their own settings stay. */
public final class Http2Settings {
  /**
   * Netty's default of 200 resets in 30 s would close a connection whose client merely cancels many
   * calls.
   */
  private static final int MOST_RESETS = 20_000;

  private static final int SECONDS_OF_RESETS = 10;

  /** What a call that is not read yet can make a server hold, before it has a {@link Window}. */
  private static final int FIRST_WINDOW_BYTES = 16 << 10;

  private static final int LARGEST_FRAME = 1 << 20;

  /** A status may come with a stack trace. */
  private static final int MOST_HEADER_BYTES = 1 << 20;

  /**
   * Netty closes the whole connection when headers exceed this, so it is far above the limit at
   * which a single call fails.
   */
  private static final int MOST_REQUEST_HEADER_BYTES = 8 * GrpcHeaders.MOST_REQUEST_BYTES;

  private Http2Settings() {}

  /** On a server that has other routes, their uploads keep HTTP/2's own window. */
  public static HttpServer apply(HttpServer server, boolean shared, int mostStreams) {
    HttpServerConfig own = server.configuration();
    var protocols =
        EnumSet.of(own.isSecure() ? HttpProtocol.H2 : HttpProtocol.H2C, own.protocols());
    HttpServer speaking =
        server
            .protocol(protocols.toArray(HttpProtocol[]::new))
            .doOnChannelInit(
                (observer, channel, address) ->
                    channel.pipeline().addFirst(new ServerConnection()));
    return own.http2SettingsSpec() != null
        ? speaking
        : speaking.http2Settings(
            settings -> {
              settings
                  .maxConcurrentStreams(mostStreams)
                  .maxHeaderListSize(MOST_REQUEST_HEADER_BYTES)
                  .maxDecodedRstFramesPerWindow(MOST_RESETS, SECONDS_OF_RESETS);
              if (!shared) {
                settings.initialWindowSize(FIRST_WINDOW_BYTES);
              }
            });
  }

  public static HttpClient apply(HttpClient client, boolean secure) {
    HttpClientConfig own = client.configuration();
    HttpClient speaking =
        secure
            ? (own.isSecure() ? client : client.secure()).protocol(HttpProtocol.H2)
            : client.noSSL().protocol(HttpProtocol.H2C);
    HttpClient tuned =
        own.http2SettingsSpec() != null
            ? speaking
            : speaking.http2Settings(
                settings ->
                    settings.maxFrameSize(LARGEST_FRAME).maxHeaderListSize(MOST_HEADER_BYTES));
    // A stream cannot be sent a second time.
    return Channels.onNio(tuned, null)
        .followRedirect(false)
        .disableRetry(true)
        .compress(false)
        .doOnChannelInit((observer, channel, address) -> Channels.useLargeReads(channel));
  }
}
