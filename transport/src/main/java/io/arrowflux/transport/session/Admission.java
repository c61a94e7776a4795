package io.arrowflux.transport.session;

import io.arrowflux.transport.Peer;
import io.arrowflux.transport.TransportException;
import io.arrowflux.transport.channel.Channels;
import io.netty.channel.Channel;
import io.netty.handler.ssl.SslHandler;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.netty.FutureMono;

/** Lets a server's connections in up to its limit, and keeps them so that they can be closed. */
final class Admission {
  private final String protocol;
  private final int limit;
  private final BiConsumer<Peer, Throwable> report;
  private final Set<Channel> open = ConcurrentHashMap.newKeySet();
  private final AtomicInteger count = new AtomicInteger();
  private volatile boolean closed;

  Admission(String protocol, int limit, BiConsumer<Peer, Throwable> report) {
    this.protocol = protocol;
    this.limit = limit;
    this.report = report;
  }

  void admit(Channel channel) {
    var peer = new Peer(protocol, channel.remoteAddress());
    if (count.getAndUpdate(now -> Math.min(limit, now + 1)) == limit) {
      Channels.reset(channel);
      report.accept(
          peer,
          new TransportException(
              TransportException.Kind.OVERLOADED,
              "the server has " + limit + " connections already; the option is maxConnections"));
      return;
    }
    open.add(channel);
    channel
        .closeFuture()
        .addListener(
            done -> {
              open.remove(channel);
              count.decrementAndGet();
            });
    SslHandler tls = channel.pipeline().get(SslHandler.class);
    if (tls != null) {
      tls.handshakeFuture().addListener(handshake -> reportHandshake(peer, handshake.cause()));
    }
    if (closed) {
      Channels.reset(channel);
    }
  }

  Mono<Void> closeAll() {
    closed = true;
    List<Channel> channels = List.copyOf(open);
    channels.forEach(Channels::closeNow);
    return Mono.when(
        channels.stream().map(channel -> FutureMono.from(channel.closeFuture())).toList());
  }

  /** A peer that only connects and leaves, as health checks do, is not worth a report. */
  private void reportHandshake(Peer peer, @Nullable Throwable failure) {
    if (failure instanceof SSLException) {
      report.accept(
          peer,
          new TransportException(
              TransportException.Kind.CONNECTION_LOST,
              "the TLS handshake failed: " + failure.getMessage(),
              failure));
    }
  }
}
