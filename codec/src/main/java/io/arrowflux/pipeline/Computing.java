package io.arrowflux.pipeline;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.flux.Pace;
import io.arrowflux.flux.Stage;
import io.arrowflux.flux.StageOperator;
import java.time.Duration;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.Exceptions;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * Runs a {@link Computation} under backpressure. Heavy work is moved off threads that must not
 * block.
 */
public final class Computing implements Stage<RecordBatch, RecordBatch> {
  private final Computation computation;
  private final Runnable wake;
  private final Scheduler scheduler = Schedulers.parallel();
  private final Disposable.Swap timer = Disposables.swap();
  private final Queue<RecordBatch> results = new ConcurrentLinkedQueue<>();
  private volatile boolean working;
  private volatile @Nullable Throwable failure;
  private volatile boolean timerIsSet;
  private @Nullable RecordBatch arrived;
  private long timerDue;
  private boolean finishIsDue;
  private boolean ended;
  private boolean sourceIsAsked;

  /** When the current wait for a requested batch began. Null while no batch is awaited. */
  private @Nullable Long waitingSince;

  private Computing(Computation computation, Runnable wake) {
    this.computation = computation;
    this.wake = wake;
  }

  /** Each subscription gets a computation of its own. */
  public static Flux<RecordBatch> of(
      Flux<RecordBatch> batches, Supplier<Computation> computations) {
    return new StageOperator<RecordBatch, RecordBatch>(
        Pace.ofContext(batches), wake -> new Computing(computations.get(), wake));
  }

  @Override
  public void accept(RecordBatch batch) {
    arrived = batch;
    sourceIsAsked = false;
    waitingSince = batch.rowCount() > 0 ? null : waitingSince;
  }

  @Override
  public void finish() {
    finishIsDue = true;
    ended = true;
  }

  @Override
  public void fail() {
    ended = true;
  }

  @Override
  public @Nullable RecordBatch poll(boolean wanted) {
    while (true) {
      boolean busy = working; // read first, or its last result could be missed
      RecordBatch result = results.poll();
      if (result != null || busy) {
        return result;
      } else if (failure != null) {
        throw Exceptions.propagate(failure);
      } else if (!feed(wanted)) {
        return null;
      }
    }
  }

  @Override
  public boolean isBusy() {
    return working
        || !results.isEmpty()
        || failure != null
        || arrived != null
        || finishIsDue
        || computation.hasWork();
  }

  @Override
  public boolean hasRoom(boolean wanted) {
    return wanted && !isBusy();
  }

  @Override
  public void close() {
    timer.dispose();
    results.clear();
  }

  /** Takes one step, and returns false if there is none to take. */
  private boolean feed(boolean wanted) {
    RecordBatch batch = arrived;
    if (computation.hasWork()) {
      return wanted && start();
    } else if (batch != null) {
      arrived = null;
      computation.accept(batch);
    } else if (finishIsDue) {
      finishIsDue = false;
      computation.finish();
    } else {
      // Idle time counts only while a batch has been requested from the source.
      sourceIsAsked |= wanted;
      waitingSince = sourceIsAsked ? waitingSince : null;
      return wanted && !ended && hasBeenSilent();
    }
    return true;
  }

  private boolean start() {
    if (!computation.isHeavy() || !Schedulers.isInNonBlockingThread()) {
      work();
    } else {
      working = true;
      var unused =
          scheduler.schedule(
              () -> {
                work();
                working = false;
                wake.run();
              });
    }
    return true;
  }

  private void work() {
    try {
      computation.work(results::add);
    } catch (RuntimeException
        | Error e) { // even an Error must be told, or the subscriber waits for ever
      failure = e;
    }
  }

  /**
   * Calls {@code onSilence} if the source has been idle for long enough, and otherwise sets a timer
   * for that moment.
   */
  private boolean hasBeenSilent() {
    Duration patience = computation.patience();
    if (patience == null) {
      return false;
    }
    long now = scheduler.now(NANOSECONDS);
    waitingSince = Objects.requireNonNullElse(waitingSince, now);
    long left = NANOSECONDS.convert(patience) - (now - waitingSince);
    if (left <= 0) {
      computation.onSilence(Duration.ofNanos(now - waitingSince));
    } else if (!timerIsSet || now + left - timerDue < 0) {
      timerIsSet = true;
      timerDue = now + left;
      timer.update(
          scheduler.schedule(
              () -> {
                timerIsSet = false;
                wake.run();
              },
              left,
              NANOSECONDS));
    }
    return left <= 0;
  }
}
