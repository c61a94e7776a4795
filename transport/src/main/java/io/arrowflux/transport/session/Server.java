package io.arrowflux.transport.session;

import io.arrowflux.transport.ArrowServer;
import io.arrowflux.transport.IncomingCall;
import io.arrowflux.transport.Peer;
import io.arrowflux.transport.RunningServer;
import io.arrowflux.transport.TransportException;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.guard.GuardedCall;
import io.arrowflux.transport.guard.SharedLimits;
import io.netty.channel.Channel;
import io.netty.handler.codec.http2.Http2StreamChannel;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.netty.DisposableServer;
import reactor.netty.transport.ServerTransport;
import reactor.util.context.ContextView;

/** One binding of a server of any protocol: its limits, its running calls and its shutdown. */
public final class Server {
  /** How long a call that the server has failed gets to tell its peer so. */
  static final Duration LAST_WORDS = Duration.ofSeconds(1);

  private final SharedLimits limits;
  private final ConnectionLimit admission;

  /** Limits the calls that share connections, such as HTTP/2 streams. */
  private final ConnectionLimit streamAdmission;

  private final Map<GuardedCall, Call<Void>> calls = new ConcurrentHashMap<>();

  /** Counts the work that shutdown waits for, and one more until shutdown begins. */
  private final AtomicInteger busy = new AtomicInteger(1);

  private final AtomicBoolean closing = new AtomicBoolean();
  private volatile boolean refusing;
  private final Sinks.Empty<Void> shutdownBegun = Sinks.unsafe().empty();
  private final Sinks.Empty<Void> idle = Sinks.unsafe().empty();
  private final Sinks.Empty<Void> closed = Sinks.unsafe().empty();

  Server(String protocol, TransportOptions options) {
    limits = SharedLimits.ofServer(options);
    admission = new ConnectionLimit(protocol, limits);
    streamAdmission = new ConnectionLimit(protocol, limits);
  }

  /** A server on the user's transport, to which {@code handling} adds the protocol's handler. */
  public static <T extends ServerTransport<T, ?>> ArrowServer of(
      String protocol, T transport, TransportOptions options, BiFunction<T, Server, T> handling) {
    return () ->
        Mono.defer(
            () -> {
              var server = new Server(protocol, options);
              T guarded =
                  Channels.onNio(transport, transport.configuration().bindAddress())
                      .doOnChannelInit(
                          (observer, channel, address) -> server.admission.admit(channel));
              return handling.apply(guarded, server).bind().map(bound -> server.new Running(bound));
            });
  }

  public TransportOptions options() {
    return limits.options();
  }

  void report(Peer peer, Throwable error) {
    limits.report(peer, error);
  }

  /** Completes as shutdown begins. */
  public Mono<Void> onShutdown() {
    return shutdownBegun.asMono();
  }

  public boolean isShuttingDown() {
    return closing.get();
  }

  /** Whether shutdown has come so far that no new call is served. */
  public boolean isRefusing() {
    return refusing;
  }

  /** Gives a stream a slot, by the rules for connections. Called on its event loop. */
  public void admitStream(Channel stream) {
    streamAdmission.admit(stream);
  }

  /** The handler runs once the caller is admitted. */
  public void serve(Link link, Handler handler, Mono<IncomingCall> admitted, ContextView context) {
    serve(link.peer(), link.channel(), streams -> handler.callOn(link, admitted, streams), context);
  }

  /**
   * Runs a call to its end. Reactor Netty does not get to subscribe, since it would cancel a slow
   * sink when the peer closes.
   */
  public void serve(
      Peer peer, Channel channel, Function<GuardedCall, Call<Void>> create, ContextView context) {
    busy.incrementAndGet(); // first, so that a shutdown either waits for this call or is seen by it
    GuardedCall streams = limits.open(peer, channel);
    Call<Void> call = create.apply(streams);
    List<Slot> slots = Slot.of(channel);
    slots.forEach(slot -> slot.calls.add(streams));
    calls.put(streams, call);
    if (channel instanceof Http2StreamChannel ? refusing : closing.get()) {
      streams.interrupt(shuttingDown());
    }
    CallLife.of(Mono.just(new CallLife<>(call, streams)))
        .onErrorComplete() // it was reported
        .doFinally(
            signal -> {
              calls.remove(streams);
              slots.forEach(slot -> slot.calls.remove(streams));
              leave();
            })
        .contextWrite(context)
        .subscribe();
  }

  /** Subscribes to work, which shutdown then waits for within its grace time. */
  public void waitFor(Mono<Void> work) {
    busy.incrementAndGet();
    work.doFinally(signal -> leave()).subscribe();
  }

  private static TransportException shuttingDown() {
    return new TransportException(TransportException.Kind.SHUTDOWN, "the server is shutting down");
  }

  private void leave() {
    if (busy.decrementAndGet() == 0) {
      var unused = idle.tryEmitEmpty();
    }
  }

  private Mono<Void> idleWithin(Duration time) {
    return idle.asMono().timeout(time, Mono.empty());
  }

  private final class Running implements RunningServer {
    private final DisposableServer listening;

    Running(DisposableServer listening) {
      this.listening = listening;
    }

    @Override
    public Mono<Void> shutdown(Duration grace) {
      return Mono.defer(
          () -> {
            if (closing.compareAndSet(false, true)) {
              // Close only the channel: dispose() would also close this JVM's pooled client
              // connections to the server.
              var unused = listening.channel().close();
              var ignored = shutdownBegun.tryEmitEmpty();
              admission
                  .announceShutdown()
                  .timeout(grace.compareTo(LAST_WORDS) < 0 ? grace : LAST_WORDS, Mono.empty())
                  .doFinally(
                      signal -> {
                        refusing = true;
                        leave();
                      })
                  .subscribe();
            }
            // Goes on even if the caller stops waiting.
            listening
                .onDispose()
                .then(Channels.nextTurn(listening.channel())) // when NIO lets go of the port
                .then(idleWithin(grace))
                .then(
                    Mono.fromRunnable(
                        () -> calls.keySet().forEach(each -> each.interrupt(shuttingDown()))))
                .then(idleWithin(LAST_WORDS))
                .then(Mono.fromRunnable(() -> calls.values().forEach(Call::abort)))
                .then(Mono.defer(admission::closeAll))
                .doFinally(signal -> closed.tryEmitEmpty())
                .subscribe();
            return onDispose();
          });
    }

    @Override
    public Mono<Void> onDispose() {
      return closed.asMono();
    }

    @Override
    public Channel channel() {
      return listening.channel();
    }

    @Override
    public SocketAddress address() {
      return listening.address();
    }

    @Override
    public String host() {
      return listening.host();
    }

    @Override
    public int port() {
      return listening.port();
    }

    @Override
    public String path() {
      return listening.path();
    }
  }
}
