package io.arrowflux.flux;

import io.arrowflux.column.Layouts;
import io.arrowflux.column.RecordBatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.Exceptions;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxOperator;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/**
 * Runs a {@link Stage} under backpressure. It asks for inputs only when no output is pending and
 * the stage has room. An error never overtakes the outputs before it.
 */
public final class StageOperator<I, O> extends FluxOperator<I, O> {
  /**
   * Creates the stage for one subscription. The stage runs the given callback to be polled again.
   */
  private final Function<Runnable, Stage<I, O>> stages;

  public StageOperator(Publisher<? extends I> source, Function<Runnable, Stage<I, O>> stages) {
    super(Flux.from(source));
    this.stages = stages;
  }

  @Override
  public void subscribe(CoreSubscriber<? super O> downstream) {
    source.subscribe(new Driver<>(downstream, stages));
  }

  private static final class Driver<I, O> extends DrainLoop
      implements CoreSubscriber<I>, Subscription {
    private final CoreSubscriber<? super O> downstream;
    private final Stage<I, O> stage;
    private final int prefetch;
    private final InputRing inputs;
    private final InputRing.Taker taker;
    private final @Nullable Consumer<I> onArrival;
    private final AtomicLong requested = new AtomicLong();

    /**
     * The total of inputs that the loop has wanted, and below, the total already requested from
     * upstream.
     */
    private final AtomicLong wantedInputs = new AtomicLong();

    private final AtomicLong askedInputs = new AtomicLong();

    private Subscription upstream = Operators.emptySubscription();
    private volatile @Nullable Throwable error;
    private volatile boolean inputEnded;
    private volatile boolean cancelled;

    /** Once this many inputs have arrived in total, each further input runs the drain loop. */
    private volatile long endOfRun;

    // Accessed only from the drain loop.
    private @Nullable O output;
    private long emitted;
    private boolean stageEnded;
    private @Nullable Throwable ending;
    private boolean terminated;

    Driver(CoreSubscriber<? super O> downstream, Function<Runnable, Stage<I, O>> stages) {
      this.downstream = downstream;
      stage = stages.apply(this::drain);
      prefetch = stage.prefetch();
      inputs = new InputRing(prefetch);
      taker = stage::accept;
      onArrival = stage.onArrival();
    }

    @Override
    public Context currentContext() {
      return downstream.currentContext();
    }

    @Override
    public void onSubscribe(Subscription subscription) {
      upstream = subscription;
      downstream.onSubscribe(this);
    }

    @Override
    public void onNext(I next) {
      if (onArrival != null && !inputEnded) {
        try {
          onArrival.accept(next);
        } catch (Throwable e) {
          upstream.cancel();
          onError(e);
          return;
        }
      }
      // The batch is used after onNext returns, so copy it if its decoder is going to reuse the
      // memory.
      Object input = next instanceof RecordBatch batch ? Layouts.keepable(batch) : next;
      if (!inputEnded && !inputs.add(input)) {
        upstream.cancel();
        onError(Exceptions.failWithOverflow());
      } else if (inputs.added() >= endOfRun) {
        drain();
      }
    }

    @Override
    public void onError(Throwable failure) {
      error = failure;
      onComplete();
    }

    @Override
    public void onComplete() {
      inputEnded = true;
      drain();
    }

    @Override
    public void request(long count) {
      if (Operators.validate(count)) {
        requested.accumulateAndGet(count, Operators::addCap);
        drain();
      }
    }

    @Override
    public void cancel() {
      cancelled = true;
      upstream.cancel();
      drain();
    }

    @Override
    protected void abort(Throwable thrown) {
      upstream.cancel();
      close();
      downstream.onError(thrown);
    }

    @Override
    protected void step() {
      while (!terminated) {
        if (cancelled) {
          close();
        } else if (output == null) {
          if (!advance()) {
            return;
          }
        } else if (hasDemand()) {
          O next = output;
          output = null;
          deliver(next);
        } else {
          return;
        }
      }
    }

    /**
     * Requests outside the drain loop, so that a source that is slow to return from request()
     * cannot delay a timer.
     */
    @Override
    protected void afterDrain() {
      long wanted = wantedInputs.get();
      long count =
          wanted > askedInputs.get() ? wanted - askedInputs.getAndAccumulate(wanted, Math::max) : 0;
      if (count > 0) {
        upstream.request(count);
      }
    }

    /** Returns false if it has to wait. */
    private boolean advance() {
      boolean wanted = hasDemand();
      if (!stageEnded && !stage.isFull() && takeInputs()) {
        return true;
      }
      O next = stage.poll(wanted);
      if (next != null) {
        deliver(next);
        return true;
      }
      if (stageEnded) {
        if (!stage.isBusy()) {
          terminate();
        }
        return false;
      }
      return awaitInputs(wanted);
    }

    /**
     * Delivers an output and any that are ready after it, while there is demand. The first
     * undelivered output is kept for later.
     */
    private void deliver(O first) {
      O next = first;
      long count = emitted;
      for (long most = requested.get(); next != null && count < most && !cancelled; count++) {
        downstream.onNext(next);
        next = stage.pollReady();
      }
      emitted = count;
      output = next;
    }

    private boolean takeInputs() {
      boolean ended = inputEnded; // read first, or the last input could be missed
      if (inputs.isEmpty()) {
        if (ended) {
          endStage(error);
        }
        return ended;
      }
      try {
        inputs.giveTo(taker);
      } catch (Throwable e) {
        upstream.cancel();
        endStage(e);
      }
      return true;
    }

    /**
     * Decides whether to request more inputs. Returns true if enough are already queued for the
     * next run.
     */
    private boolean awaitInputs(boolean wanted) {
      long taken = inputs.taken();
      if (wantedInputs.getPlain() - taken <= prefetch / 2 && stage.hasRoom(wanted)) {
        wantedInputs.setRelease(taken + prefetch);
      }
      if (prefetch == 1) {
        return false;
      }
      endOfRun = Math.min(taken + stage.runLength(), wantedInputs.getPlain() - prefetch / 2);
      return !inputs.isEmpty() && !stage.isFull() && inputs.added() >= endOfRun;
    }

    private void endStage(@Nullable Throwable failure) {
      stageEnded = true;
      ending = failure;
      if (failure == null) {
        stage.finish();
      } else {
        stage.fail();
      }
    }

    private boolean hasDemand() {
      return requested.get() > emitted;
    }

    private void terminate() {
      close();
      Throwable failure = ending;
      if (failure == null) {
        downstream.onComplete();
      } else {
        downstream.onError(failure);
      }
    }

    private void close() {
      terminated = true;
      stageEnded = true;
      inputs.clear();
      output = null;
      stage.close();
    }
  }
}
