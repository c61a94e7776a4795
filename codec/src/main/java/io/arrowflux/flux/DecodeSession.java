package io.arrowflux.flux;

import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.decode.Message;
import io.arrowflux.ipc.decode.MessageReader;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.Exceptions;
import reactor.util.context.Context;

/**
 * One pass over one input. Subscribers take turns at it, each through an {@link Outlet}: one for a
 * schema, the next for that schema's batches, and so on. It requests one item from the source at a
 * time, and only when an outlet has demand and all that came before was delivered.
 */
final class DecodeSession<I> extends DrainLoop implements CoreSubscriber<I> {
  private final Publisher<? extends I> source;
  private final MessageInput<I> input;
  private final MessageReader reader;
  private final boolean stopAtEndMarker;

  private final Queue<Outlet<?>> outlets = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean subscribed = new AtomicBoolean();
  private final AtomicBoolean requestIsDue = new AtomicBoolean();
  private Context context = Context.empty();

  private volatile @Nullable Subscription upstream;
  private volatile boolean awaitingItem;
  private volatile boolean sourceEnded;
  private volatile @Nullable Throwable sourceError;
  private volatile boolean closed;

  // The loop's own.
  private @Nullable Outlet<?> outlet;
  private @Nullable Object next;
  private boolean sawEndMarker;
  private boolean finished;
  private @Nullable Throwable error;

  DecodeSession(
      Publisher<? extends I> source,
      MessageInput<I> input,
      MessageReader reader,
      DecodeOptions options) {
    super(options::scheduler);
    this.source = source;
    this.input = input;
    this.reader = reader;
    stopAtEndMarker = options.stopAtEndMarker();
  }

  /** Gives an outlet its turn, which ends that of the one before. */
  void attach(Outlet<?> newOutlet) {
    outlets.add(newOutlet);
    if (subscribed.compareAndSet(false, true)) {
      context = newOutlet.context();
      source.subscribe(this);
    }
    drain();
  }

  void close() {
    closed = true;
    cancelSource();
    drain();
  }

  @Override
  public Context currentContext() {
    return context;
  }

  @Override
  public void onSubscribe(Subscription subscription) {
    upstream = subscription;
    if (closed) {
      cancelSource();
    }
    drain();
  }

  @Override
  public void onNext(I item) {
    if (closed || sourceEnded) {
      return;
    }
    if (!awaitingItem) {
      cancelSource();
      onError(Exceptions.failWithOverflow());
      return;
    }
    input.offer(item, this::drain);
    awaitingItem = false;
    drain();
  }

  @Override
  public void onError(Throwable failure) {
    sourceError = failure;
    onComplete();
  }

  @Override
  public void onComplete() {
    sourceEnded = true;
    drain();
  }

  @Override
  boolean isCancelled() {
    return closed;
  }

  @Override
  void step() {
    while (true) {
      if (outlet != null && (closed || !outlets.isEmpty())) {
        outlet.evict();
      }
      if (outlet == null || outlet.isDone()) {
        outlet = outlets.poll();
        if (outlet == null) {
          return;
        }
      } else if (next != null) {
        if (!outlet.offer(next)) {
          if (!outlet.isDone()) {
            return;
          }
        } else {
          next = null;
        }
      } else if (finished) {
        outlet.terminate(error);
      } else if (isWorking() || !advance(outlet.hasDemand())) {
        return;
      }
    }
  }

  /** Requests outside the loop, so that a source that answers at once can drain as it frames. */
  @Override
  void afterDrain() {
    Subscription subscription = upstream;
    if (requestIsDue.get() && subscription != null && requestIsDue.getAndSet(false)) {
      subscription.request(1);
    }
  }

  /** Returns false if it has to wait. */
  private boolean advance(boolean demand) {
    try {
      if (workFailure() != null) {
        return finish(workFailure());
      }
      next = reader.poll();
      return next != null || readMessage(demand);
    } catch (Throwable e) {
      return finish(e);
    }
  }

  private boolean readMessage(boolean demand) {
    // Read before polling, or the source's last item could be missed.
    boolean ended = sourceEnded;
    boolean awaiting = awaitingItem;
    Message message = reader.resume();
    if (message == null && sawEndMarker && stopAtEndMarker) {
      return finish(null);
    }
    if (message == null) {
      message = input.poll();
    }
    if (message == null && ended) {
      message = sourceError == null ? input.pollAfterEnd() : null;
      if (message == null) {
        return finish(sourceError);
      }
    }
    if (message != null) {
      sawEndMarker |= message.kind() == Frame.Kind.END;
      start(reader.accept(message));
      return true;
    }
    if (demand && !awaiting) {
      input.beforeRequest(reader.reserveWith(input.reservedBytes()));
      awaitingItem = true;
      requestIsDue.setRelease(true);
    }
    return false;
  }

  private boolean finish(@Nullable Throwable failure) {
    finished = true;
    error = failure;
    cancelSource();
    return true;
  }

  private void cancelSource() {
    Subscription subscription = upstream;
    if (subscription != null && !sourceEnded) {
      upstream = null;
      subscription.cancel();
    }
  }
}
