package io.arrowflux.transport.resume;

import io.arrowflux.transport.TransportException;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.guard.GuardedCall;
import io.arrowflux.transport.signal.QuietSubscriber;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.core.scheduler.Schedulers;

/**
 * Lets the calls of one upload use their sink one at a time. A client may be back before its old
 * connection is known to be dead, and while a batch of it is still being stored.
 */
final class UploadLock {
  /** For the whole process, since a sink may be made anew for each request, or each binding. */
  private static final Map<String, UploadLock> IN_USE = new ConcurrentHashMap<>();

  private final String upload;
  private final Queue<Runnable> waiting = new ArrayDeque<>();
  private int users;
  private boolean busy;
  private volatile @Nullable Object lastHolder;

  private UploadLock(String upload) {
    this.upload = upload;
  }

  /** Must be followed by {@link #leave}. */
  static UploadLock join(String upload) {
    return IN_USE.compute(
        upload,
        (name, known) -> {
          UploadLock lock = known == null ? new UploadLock(name) : known;
          lock.users++;
          return lock;
        });
  }

  void leave() {
    IN_USE.compute(upload, (name, known) -> --users == 0 ? null : this);
  }

  /**
   * Runs a step once the holder has the lock. A step that has started runs to its end even if the
   * subscriber cancels. Its argument says whether the previous step had the same holder.
   */
  Mono<Void> run(Object holder, Function<Boolean, Mono<Void>> step) {
    return Mono.create(
        result -> {
          var unused = join(upload);
          var left = new AtomicBoolean();
          result.onCancel(() -> left.set(true));
          Runnable task =
              () -> {
                boolean undisturbed = holder.equals(lastHolder);
                lastHolder = holder;
                var ignored =
                    QuietSubscriber.subscribe(
                        left.get() ? Mono.<Void>empty() : Mono.defer(() -> step.apply(undisturbed)),
                        result.contextView(),
                        none -> {},
                        error -> {
                          release();
                          if (error == null || left.get()) {
                            result.success();
                          } else {
                            result.error(error);
                          }
                        });
              };
          if (acquire(task)) {
            task.run();
          } else {
            result.onDispose(giveUpLater(task, result));
          }
        });
  }

  /** A sink that hangs must not make every later call of the upload hang too. */
  private Disposable giveUpLater(Runnable task, MonoSink<Void> result) {
    Duration patience =
        result
            .contextView()
            .<GuardedCall>getOrEmpty(GuardedCall.class)
            .map(GuardedCall::options)
            .orElseGet(TransportOptions::defaults)
            .peerTimeout();
    return Schedulers.parallel()
        .schedule(
            () -> {
              if (withdraw(task)) {
                leave();
                result.error(
                    new TransportException(
                        TransportException.Kind.STALLED,
                        "the sink is still busy with an earlier call of this upload"));
              }
            },
            patience.toMillis(),
            TimeUnit.MILLISECONDS);
  }

  private synchronized boolean withdraw(Runnable task) {
    return waiting.remove(task);
  }

  private synchronized boolean acquire(Runnable task) {
    if (busy) {
      waiting.add(task);
      return false;
    }
    busy = true;
    return true;
  }

  private void release() {
    Runnable next;
    synchronized (this) {
      next = waiting.poll();
      busy = next != null;
    }
    leave();
    if (next != null) {
      var unused = Schedulers.parallel().schedule(next);
    }
  }
}
