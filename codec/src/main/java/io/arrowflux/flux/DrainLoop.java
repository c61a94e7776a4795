package io.arrowflux.flux;

import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/**
 * Runs an operator's steps one thread at a time, without a lock: a thread that finds the loop
 * running increments a counter, which makes the running thread repeat the step.
 */
public abstract class DrainLoop {
  private final AtomicInteger notes = new AtomicInteger();
  private volatile @Nullable Throwable thrownOutside;

  /** Does all that can be done now. */
  protected abstract void step();

  /**
   * Ends the subscription with what a source or subscriber threw. Reactor rethrows an {@link Error}
   * such as {@link NoClassDefFoundError} instead of signalling it, so without this the subscription
   * would never terminate.
   */
  protected abstract void abort(Throwable thrown);

  /** Called once this thread has left the loop. */
  protected void afterDrain() {}

  public final void drain() {
    if (notes.getAndIncrement() != 0) {
      return;
    }
    int seen = 1;
    do {
      try {
        rethrowFromOutside();
        step();
      } catch (Throwable thrown) {
        abortSafely(thrown);
      }
      seen = notes.addAndGet(-seen);
    } while (seen != 0);
    try {
      afterDrain();
    } catch (Throwable thrown) {
      thrownOutside = thrown;
      drain();
    }
  }

  private void rethrowFromOutside() throws Throwable {
    Throwable thrown = thrownOutside;
    if (thrown != null) {
      thrownOutside = null;
      throw thrown;
    }
  }

  private void abortSafely(Throwable thrown) {
    try {
      abort(thrown);
    } catch (Throwable again) {
      Operators.onErrorDropped(again, Context.empty());
    }
  }
}
