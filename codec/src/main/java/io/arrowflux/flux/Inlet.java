package io.arrowflux.flux;

import io.arrowflux.ipc.framing.MemoryGate;
import io.arrowflux.ipc.framing.Message;
import io.arrowflux.ipc.framing.MessageSource;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.Exceptions;
import reactor.util.context.Context;

/** Subscribes to a decoder's source, one item at a time, and gives the drain loop its messages. */
final class Inlet<I> implements CoreSubscriber<I>, MessageSource {
  private final Context context;
  private final MemoryGate gate;
  private final Runnable drain;
  private final AtomicBoolean requestIsDue = new AtomicBoolean();

  /**
   * Set to null on close to free its memory, since a connection may keep this subscriber long
   * afterwards.
   */
  private volatile @Nullable MessageInput<I> input;

  private volatile @Nullable Subscription upstream;
  private volatile boolean awaitingItem;
  private volatile boolean sourceEnded;
  private volatile @Nullable Throwable sourceError;

  // What the loop's last poll found.
  private boolean starved;
  private boolean exhausted;
  private long partialBytes;

  Inlet(MessageInput<I> input, Context context, MemoryGate gate, Runnable drain) {
    this.input = input;
    this.context = context;
    this.gate = gate;
    this.drain = drain;
  }

  @Override
  public Context currentContext() {
    return context;
  }

  @Override
  public void onSubscribe(Subscription subscription) {
    upstream = subscription;
    MessageInput<I> open = input;
    if (open == null) {
      close();
    } else {
      open.onSubscribe(subscription);
    }
    drain.run();
  }

  @Override
  public void onNext(I item) {
    MessageInput<I> open = input;
    if (open == null || sourceEnded) {
      return;
    }
    if (!awaitingItem) {
      cancelSource();
      onError(Exceptions.failWithOverflow());
      return;
    }
    open.offer(item, drain);
    awaitingItem = false;
    drain.run();
  }

  @Override
  public void onError(Throwable failure) {
    sourceError = failure;
    onComplete();
  }

  @Override
  public void onComplete() {
    sourceEnded = true;
    drain.run();
  }

  @Override
  public @Nullable Message poll() {
    // Read before polling, or the source's last item could be missed.
    boolean ended = sourceEnded;
    boolean awaiting = awaitingItem;
    MessageInput<I> open = input;
    Message message = open == null ? null : open.poll();
    if (message != null) {
      return message;
    }
    boolean empty = open != null && !open.awaitsMemory();
    if (open != null && empty && ended && sourceError == null) {
      message = open.pollAfterEnd();
    }
    Throwable cut = sourceError;
    if (empty && ended && cut != null) {
      throw Exceptions.propagate(cut); // the decoder first delivers what it has put aside
    }
    starved = empty && !ended && !awaiting;
    exhausted = empty && ended;
    partialBytes = open == null ? 0 : open.partialBytes();
    return message;
  }

  @Override
  public boolean hasEnded() {
    return exhausted;
  }

  @Override
  public long partialBytes() {
    return partialBytes;
  }

  /**
   * Called after a poll returned null. Makes {@link #sendRequest} request one item, unless a
   * request is already outstanding.
   */
  void demand() {
    if (starved) {
      gate.awaitInput(partialBytes);
      awaitingItem = true;
      requestIsDue.setRelease(true);
    }
  }

  /**
   * Called outside the drain loop, so that if the source emits synchronously, the loop can run
   * while that item is being framed.
   */
  void sendRequest() {
    Subscription subscription = upstream;
    if (requestIsDue.get() && subscription != null && requestIsDue.getAndSet(false)) {
      subscription.request(1);
    }
  }

  void close() {
    input = null;
    cancelSource();
  }

  private void cancelSource() {
    Subscription subscription = upstream;
    if (subscription != null && !sourceEnded) {
      upstream = null;
      subscription.cancel();
    }
  }
}
