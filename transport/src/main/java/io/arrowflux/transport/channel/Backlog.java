package io.arrowflux.transport.channel;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.netty.NettyPipeline;

/** Counts a channel's unfinished writes, for a body that Reactor Netty writes on our behalf. */
public final class Backlog extends ChannelOutboundHandlerAdapter {
  private final Channel channel;

  // Accessed only on the event loop.
  private int writes;
  private @Nullable MonoSink<Void> waiting;

  private Backlog(Channel channel) {
    this.channel = channel;
  }

  /** Gives a body a Mono that completes when the channel has written all that it was given. */
  public static <T> Flux<T> watching(Channel channel, Function<Mono<Void>, Flux<T>> body) {
    return Flux.using(
        () -> new Backlog(channel),
        backlog -> {
          Channels.onLoop(channel, backlog::join);
          return body.apply(Mono.create(backlog::awaitNone));
        },
        backlog -> Channels.onLoop(channel, backlog::leave));
  }

  /**
   * Writes with a new promise, because Reactor Netty passes one promise for many writes, and that
   * promise accepts no listener.
   */
  @Override
  public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
    writes++;
    context
        .write(message)
        .addListener(
            write -> {
              writes--;
              var unused =
                  write.isSuccess() ? promise.trySuccess() : promise.tryFailure(write.cause());
              tellIfNone();
            });
  }

  private void join() {
    if (channel.pipeline().context(NettyPipeline.ReactiveBridge) != null) {
      channel.pipeline().addBefore(NettyPipeline.ReactiveBridge, null, this);
    }
  }

  private void leave() {
    if (channel.pipeline().context(this) != null) {
      channel.pipeline().remove(this);
    }
  }

  /**
   * Completes the sink when no write is pending. Checks in a separate event loop task, since a
   * chunk that was just emitted may not have reached the channel yet.
   */
  private void awaitNone(MonoSink<Void> sink) {
    channel
        .eventLoop()
        .execute(
            () -> {
              waiting = sink;
              tellIfNone();
            });
  }

  private void tellIfNone() {
    MonoSink<Void> sink = waiting;
    if (writes == 0 && sink != null) {
      waiting = null;
      sink.success();
    }
  }
}
