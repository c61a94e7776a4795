package io.arrowflux.transport.channel;

import io.arrowflux.transport.signal.QuietSubscriber;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufHolder;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;
import reactor.core.publisher.Sinks;
import reactor.netty.http.server.HttpServerRequest;
import reactor.util.context.Context;

/**
 * What a channel has read, for one subscriber. The channel reads only while that subscriber waits,
 * and the end or an error stays behind the data. Reactor Netty's own inbound would queue 32 reads
 * of any size.
 *
 * <p>All but the Flux's methods are for the event loop.
 */
public final class Inbox extends Flux<ByteBuffer> implements Subscription {
  private final Channel channel;
  private final Queue<ByteBuf> unread = new ArrayDeque<>(2);
  private final Sinks.Empty<Void> end = Sinks.unsafe().empty();
  private @Nullable CoreSubscriber<? super ByteBuffer> subscriber;
  private @Nullable Throwable error;
  private long demand;
  private boolean ended;
  private boolean discarding;
  private boolean draining;

  public Inbox(Channel channel) {
    this.channel = channel;
    FrameCopier.serve(channel);
  }

  /** A body that Reactor Netty reads, taken as fast as it comes so that only this throttles it. */
  public static Flux<ByteBuffer> of(Channel channel, Flux<ByteBuf> retained) {
    return Flux.defer(
        () -> {
          var inbox = new Inbox(channel);
          Disposable.Swap feed = Disposables.swap();
          Runnable start =
              () ->
                  feed.replace(
                      QuietSubscriber.subscribe(retained, Context.empty(), inbox::add, inbox::end));
          // Cancelled from another thread, Reactor Netty may signal an error twice.
          return inbox
              .doOnSubscribe(subscription -> start.run())
              .doOnCancel(() -> Channels.onLoop(channel, feed::dispose));
        });
  }

  /** The body of a request to a Reactor Netty server. */
  public static Flux<ByteBuffer> ofRequest(Channel channel, HttpServerRequest request) {
    // Not receive(), whose map would log the error that Reactor Netty repeats.
    return of(
        channel, Channels.body(request.receiveObject(), request).map(Inbox::retainedContentOf));
  }

  private static ByteBuf retainedContentOf(Object message) {
    return message instanceof ByteBufHolder holder
        ? holder.content().retain()
        : ((ByteBuf) message).retain();
  }

  /**
   * Copies a buffer that is a small slice of a large one, and releases the original, so that the
   * slice does not keep the large buffer alive while it is queued.
   */
  static ByteBuf compacted(ByteBuf bytes) {
    ByteBuf whole = bytes;
    while (whole.unwrap() != null) {
      whole = whole.unwrap();
    }
    if (bytes.readableBytes() >= whole.capacity() / 2) {
      return bytes;
    }
    try {
      return Unpooled.wrappedBuffer(ByteBufUtil.getBytes(bytes));
    } finally {
      bytes.release();
    }
  }

  /** Queues a buffer, and takes ownership of it. */
  public void add(ByteBuf bytes) {
    if (ended || discarding || !bytes.isReadable()) {
      bytes.release();
    } else {
      unread.add(demand > 0 ? bytes : compacted(bytes));
      drain();
    }
  }

  /** Ends the input, with an error or cleanly. Only the first end counts. */
  public void end(@Nullable Throwable failure) {
    if (!ended) {
      ended = true;
      error = failure;
      drain();
      var unused = failure == null ? end.tryEmitEmpty() : end.tryEmitError(failure);
    }
  }

  public boolean hasEnded() {
    return ended;
  }

  public boolean isDiscarding() {
    return discarding;
  }

  /** Drops all input from now on, and reads on so that its end is seen. */
  public Mono<Void> discard() {
    cancel();
    return end.asMono();
  }

  @Override
  public void subscribe(CoreSubscriber<? super ByteBuffer> actual) {
    Channels.onLoop(
        channel,
        () -> {
          subscriber = actual;
          actual.onSubscribe(this);
          drain();
        });
  }

  @Override
  public void request(long count) {
    Channels.onLoop(
        channel,
        () -> {
          demand = Operators.addCap(demand, count);
          drain();
        });
  }

  @Override
  public void cancel() {
    Channels.onLoop(
        channel,
        () -> {
          discarding = true;
          subscriber = null;
          unread.forEach(ByteBuf::release);
          unread.clear();
          drain();
        });
  }

  private void drain() {
    if (draining) {
      return;
    }
    draining = true;
    try {
      while (subscriber != null && demand > 0 && !unread.isEmpty()) {
        demand--;
        lend(unread.remove(), subscriber);
      }
    } finally {
      draining = false;
    }
    if (ended && unread.isEmpty() && subscriber != null) {
      terminate(subscriber);
    }
    channel.config().setAutoRead(ended || discarding || demand > 0);
  }

  private void terminate(CoreSubscriber<?> actual) {
    subscriber = null;
    if (error == null) {
      actual.onComplete();
    } else {
      actual.onError(error);
    }
  }

  private static void lend(ByteBuf bytes, CoreSubscriber<? super ByteBuffer> actual) {
    try {
      actual.onNext(bytes.nioBuffer());
    } finally {
      bytes.release();
    }
  }
}
