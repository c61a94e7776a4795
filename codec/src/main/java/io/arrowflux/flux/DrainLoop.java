package io.arrowflux.flux;

import java.util.concurrent.atomic.AtomicInteger;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/**
 * Runs an operator's steps one thread at a time, without a lock: a thread that finds another at
 * work leaves it a note to go round again.
 */
abstract class DrainLoop {
  private final AtomicInteger notes = new AtomicInteger();

  /** Does all that can be done now. */
  abstract void step();

  /**
   * Ends the subscription with what a subscriber threw. Reactor lets an {@link Error} such as
   * {@link NoClassDefFoundError} fly up the stack, where nobody would end the call.
   */
  abstract void abort(Throwable thrown);

  /** Called once this thread has left the loop. */
  void afterDrain() {}

  final void drain() {
    if (notes.getAndIncrement() != 0) {
      return;
    }
    int seen = 1;
    do {
      try {
        step();
      } catch (Throwable thrown) {
        abortSafely(thrown);
      }
      seen = notes.addAndGet(-seen);
    } while (seen != 0);
    afterDrain();
  }

  private void abortSafely(Throwable thrown) {
    try {
      abort(thrown);
    } catch (Throwable again) {
      Operators.onErrorDropped(again, Context.empty());
    }
  }
}
