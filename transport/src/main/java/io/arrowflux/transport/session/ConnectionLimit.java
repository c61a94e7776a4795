package io.arrowflux.transport.session;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.arrowflux.transport.Peer;
import io.arrowflux.transport.TransportException;
import io.arrowflux.transport.budget.Ledger;
import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.channel.GoAway;
import io.arrowflux.transport.guard.SharedLimits;
import io.netty.channel.Channel;
import io.netty.handler.ssl.SslHandler;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.netty.FutureMono;

/**
 * Admits a server's connections up to its limit, and tracks them so that they can be closed. At the
 * limit, a new connection evicts the one that has been idle the longest, if that has been idle for
 * {@link #PATIENCE_NANOS}.
 */
final class ConnectionLimit {
  private static final long PATIENCE_NANOS = Ledger.PATIENCE * Ledger.TICK.toNanos();

  /**
   * For how many ticks a new connection may wait: long enough for a connection that was silent at
   * the first tick to become evictable.
   */
  private static final long ROUNDS = Ledger.PATIENCE + 1;

  private final String protocol;
  private final SharedLimits limits;
  private final int limit;
  private final Set<Slot> open = new HashSet<>();
  private final Set<Slot> waiting = new HashSet<>();
  private boolean closed;

  ConnectionLimit(String protocol, SharedLimits limits) {
    this.protocol = protocol;
    this.limits = limits;
    limit = limits.options().maxConnections();
  }

  /** Called on the channel's event loop, before it is active. */
  void admit(Channel channel) {
    var slot = new Slot(channel);
    channel.pipeline().addFirst(slot);
    channel.closeFuture().addListener(done -> forget(slot));
    SslHandler tls = channel.pipeline().get(SslHandler.class);
    if (tls != null) {
      tls.handshakeFuture().addListener(handshake -> reportHandshake(slot, handshake.cause()));
    }
    decide(slot, 0);
  }

  /** Completes when the peers on HTTP/2 have heard that they should call elsewhere. */
  synchronized Mono<Void> announceShutdown() {
    return Mono.when(
        open.stream()
            .map(slot -> slot.channel)
            .filter(GoAway::speaksHttp2)
            .map(GoAway::announce)
            .toList());
  }

  Mono<Void> closeAll() {
    List<Channel> channels;
    synchronized (this) {
      closed = true;
      channels = Stream.concat(open.stream(), waiting.stream()).map(slot -> slot.channel).toList();
    }
    channels.forEach(channel -> Channels.onLoop(channel, () -> close(channel)));
    return Mono.when(
        channels.stream().map(channel -> FutureMono.from(channel.closeFuture())).toList());
  }

  /**
   * Closes HTTP/2 connections gently. Their peer sends acknowledgements as it reads, and a closed
   * socket would answer those with a reset, which drops the data that the peer has not read.
   */
  private static void close(Channel channel) {
    if (GoAway.speaksHttp2(channel)) {
      GoAway.conclude(channel);
      Channels.closeGently(channel, Server.LAST_WORDS);
      Channels.unlessClosedWithin(channel, Server.LAST_WORDS, () -> Channels.closeNow(channel));
    } else {
      Channels.closeNow(channel);
    }
  }

  private void decide(Slot newcomer, int round) {
    Slot evicted = null;
    boolean admitted;
    boolean waits;
    synchronized (this) {
      waiting.remove(newcomer);
      if (closed || !newcomer.channel.isOpen()) {
        Channels.reset(newcomer.channel);
        return;
      }
      if (open.size() >= limit) {
        evicted = longestIdle();
        open.remove(evicted);
      }
      admitted = open.size() < limit && open.add(newcomer);
      waits = !admitted && round < ROUNDS && maySoonHaveRoom() && waiting.add(newcomer);
    }
    if (evicted != null) {
      evict(evicted);
    }
    if (admitted) {
      newcomer.admit();
    } else if (waits) {
      await(newcomer, round);
    } else {
      Channels.reset(newcomer.channel);
      limits.report(peerOf(newcomer), full("so this one was refused"));
    }
  }

  private void await(Slot newcomer, int round) {
    if (round == 0) {
      limits.options().listener().onWait(peerOf(newcomer));
    }
    var unused =
        newcomer
            .channel
            .eventLoop()
            .schedule(() -> decide(newcomer, round + 1), Ledger.TICK.toNanos(), NANOSECONDS);
  }

  private @Nullable Slot longestIdle() {
    long now = System.nanoTime();
    long longest = PATIENCE_NANOS;
    Slot found = null;
    for (Slot slot : open) {
      long idle = slot.idleNanos(now);
      if (idle >= longest) {
        longest = idle;
        found = slot;
      }
    }
    return found;
  }

  /**
   * Whether the connections that have made no progress yet, and so may soon be evicted, outnumber
   * the new connections that wait.
   */
  private boolean maySoonHaveRoom() {
    return open.stream().filter(slot -> !slot.hasProgressed()).count() > waiting.size();
  }

  private void evict(Slot slot) {
    TransportException reason = full("so this idle one gave way");
    Channels.onLoop(
        slot.channel,
        () -> {
          if (slot.calls.isEmpty()) {
            limits.options().listener().onEviction(peerOf(slot));
            limits.report(peerOf(slot), reason);
            Channels.reset(slot.channel);
          } else {
            slot.calls.forEach(call -> call.shed(reason));
            Channels.unlessClosedWithin(
                slot.channel, Server.LAST_WORDS, () -> Channels.reset(slot.channel));
          }
        });
  }

  private synchronized void forget(Slot slot) {
    open.remove(slot);
    waiting.remove(slot);
  }

  private TransportException full(String consequence) {
    return new TransportException(
        TransportException.Kind.OVERLOADED,
        "the server has %d connections already, %s; the option is maxConnections"
            .formatted(limit, consequence));
  }

  private Peer peerOf(Slot slot) {
    return new Peer(protocol, slot.channel.remoteAddress());
  }

  /** A peer that only connects and leaves, as health checks do, is not worth a report. */
  private void reportHandshake(Slot slot, @Nullable Throwable failure) {
    if (failure instanceof SSLException) {
      limits.report(
          peerOf(slot),
          new TransportException(
              TransportException.Kind.CONNECTION_LOST,
              "the TLS handshake failed: " + failure.getMessage(),
              failure));
    }
  }
}
