package io.arrowflux.transport.channel;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.arrowflux.transport.TransportException;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.SslHandler;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Sends heartbeats on a socket, and resets it when the peer's signs of life stop. Silence is
 * counted in ticks, not in elapsed time, so that a pause of this process is not blamed on the peer.
 * Once started, it runs on the event loop.
 */
public final class Pulse extends ChannelInboundHandlerAdapter {
  /** The number of heartbeats in one timeout. */
  public static final int BEATS = 4;

  private static final Duration SHORTEST = Duration.ofMillis(20);
  private static final Duration LONGEST = Duration.ofHours(1);

  /** What differs by protocol. */
  public interface Rhythm {
    /**
     * Sends a sign of life. What is written to the context goes out as it is, under TLS if there is
     * any.
     */
    void beat(ChannelHandlerContext raw);

    /**
     * Whether the peer owes signs of life just now. {@code heard} says whether any byte has come
     * yet.
     */
    boolean isDue(boolean heard);

    /** The socket is reset right after this. */
    void onSilence(TransportException reason);
  }

  private final Duration interval;
  private final Rhythm rhythm;
  private Duration patience;
  private @Nullable Future<?> ticking;
  private int silentTicks;
  private boolean heard;

  private Pulse(Duration timeout, Rhythm rhythm) {
    this.rhythm = rhythm;
    interval = intervalFor(timeout);
    patience = interval.multipliedBy(BEATS);
  }

  public static Duration intervalFor(Duration timeout) {
    return clamped(timeout.dividedBy(BEATS));
  }

  /** A peer's interval, given in milliseconds. Null if the text is none. */
  public static @Nullable Duration parseInterval(@Nullable String millis) {
    return millis != null && millis.matches("\\d{1,9}")
        ? clamped(Duration.ofMillis(Long.parseLong(millis)))
        : null;
  }

  /** Runs until the socket closes, or {@link #stop}. */
  public static Pulse start(Channel socket, Duration timeout, Rhythm rhythm) {
    var pulse = new Pulse(timeout, rhythm);
    Channels.onLoop(
        socket,
        () -> {
          ChannelHandlerContext tls = socket.pipeline().context(SslHandler.class);
          if (tls != null) {
            socket.pipeline().addAfter(tls.name(), null, pulse);
          } else if (socket.isOpen()) {
            socket.pipeline().addFirst(pulse);
          }
        });
    return pulse;
  }

  public void stop(Channel socket) {
    Channels.onLoop(
        socket,
        () -> {
          if (socket.pipeline().context(this) != null) {
            socket.pipeline().remove(this);
          }
        });
  }

  /** Waits longer for a peer that beats less often than we do. */
  public void allowFor(Duration theirInterval) {
    patience = Collections.max(List.of(interval, theirInterval)).multipliedBy(BEATS);
  }

  /** Fails if a peer's first answer takes too long. This too is counted in ticks. */
  public static <T> Mono<T> answeredWithin(Duration timeout, Mono<T> answer) {
    Mono<Long> tick = Mono.delay(Duration.ofNanos(NANOSECONDS.convert(timeout) / BEATS));
    return answer.timeout(tick.repeat(BEATS - 1).last(), Mono.error(() -> silence(timeout)));
  }

  public static TransportException silence(Duration time) {
    return new TransportException(
        TransportException.Kind.STALLED,
        "the peer gave no sign of life for " + time.toMillis() + " ms; the option is peerTimeout");
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    ticking =
        context
            .executor()
            .scheduleWithFixedDelay(
                () -> tick(context), interval.toNanos(), interval.toNanos(), NANOSECONDS);
    rhythm.beat(context);
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext context) {
    if (ticking != null) {
      ticking.cancel(false);
    }
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object bytes) {
    silentTicks = 0;
    heard = true;
    context.fireChannelRead(bytes);
  }

  private void tick(ChannelHandlerContext context) {
    silentTicks = rhythm.isDue(heard) ? silentTicks + 1 : 0;
    if (interval.multipliedBy(silentTicks).compareTo(patience) >= 0) {
      rhythm.onSilence(silence(patience));
      Channels.reset(context.channel());
    } else if (context.channel().isWritable()) {
      rhythm.beat(context);
    }
  }

  private static Duration clamped(Duration interval) {
    return Collections.min(List.of(LONGEST, Collections.max(List.of(SHORTEST, interval))));
  }
}
