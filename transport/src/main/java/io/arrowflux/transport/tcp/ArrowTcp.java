package io.arrowflux.transport.tcp;

import io.arrowflux.transport.ArrowClient;
import io.arrowflux.transport.ArrowServer;
import io.arrowflux.transport.Endpoint;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.session.Client;
import io.arrowflux.transport.session.Handler;
import io.arrowflux.transport.session.Server;
import io.arrowflux.transport.session.Verb;
import io.arrowflux.transport.signal.QuietSubscriber;
import reactor.core.publisher.Mono;
import reactor.netty.Connection;
import reactor.netty.tcp.TcpClient;
import reactor.netty.tcp.TcpServer;
import reactor.util.context.Context;

/**
 * Arrow streams over TCP, on your own Reactor Netty server or client, with its TLS if it has any.
 *
 * <pre>{@code
 * ArrowTcp.server(TcpServer.create().port(9000)).exchange(in -> in.select("sym")).bindNow();
 * Flux<RecordBatch> reply = ArrowTcp.client(TcpClient.create().port(9000)).exchange(stream);
 * }</pre>
 *
 * <p>A connection carries at most one stream each way, in the plain IPC format. A peer may
 * half-close after its stream or stay open.
 */
public final class ArrowTcp {
  private ArrowTcp() {}

  /** A server with the default options. */
  public static Endpoint<ArrowServer> server(TcpServer server) {
    return server(server, TransportOptions.defaults());
  }

  /** A server. The given one must have no handler of its own. */
  public static Endpoint<ArrowServer> server(TcpServer server, TransportOptions options) {
    return Handler.endpoint(
        handler ->
            Server.of(
                TcpLink.PROTOCOL,
                server,
                options,
                (tcp, running) ->
                    tcp.doOnChannelInit(TcpReader.INSTALL_ON_SERVER)
                        .doOnConnection(connection -> serve(running, connection, handler))));
  }

  private static void serve(Server server, Connection connection, Handler handler) {
    var link = new TcpLink(connection, handler.verb(), true, server.options());
    server.serve(link, handler, link.admit(handler), Context.of(Connection.class, connection));
  }

  /** A client with the default options. */
  public static ArrowClient client(TcpClient client) {
    return client(client, TransportOptions.defaults());
  }

  /** A client that opens a connection for each call. */
  public static ArrowClient client(TcpClient client, TransportOptions options) {
    TcpClient tcp =
        Channels.onNio(client, client.configuration().remoteAddress())
            .doOnChannelInit(HostNameCheck.INSTALL)
            .doOnChannelInit(TcpReader.INSTALL);
    return new Client(
        TcpLink.PROTOCOL,
        options,
        (verb, headers) -> dial(tcp, verb, options).doOnNext(link -> link.greet(headers)));
  }

  /**
   * Lets a cancelled connect finish, and then aborts the link. If the cancel reached Reactor Netty,
   * the pool would keep the connection open and the server would keep its call running.
   */
  private static Mono<TcpLink> dial(TcpClient tcp, Verb verb, TransportOptions options) {
    Mono<TcpLink> link =
        tcp.connect().map(connection -> new TcpLink(connection, verb, false, options)).cache();
    return link.doOnCancel(() -> QuietSubscriber.start(link.doOnNext(TcpLink::abort)));
  }
}
