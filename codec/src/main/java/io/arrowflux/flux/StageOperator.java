package io.arrowflux.flux;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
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
 * Runs a {@link Stage} under backpressure. It asks for one input at a time, and only when there is
 * demand and no output is pending. An error never overtakes the outputs before it.
 */
final class StageOperator<I, O> extends FluxOperator<I, O> {
  /** Makes a subscription's stage, given a callback that has it polled again. */
  private final Function<Runnable, Stage<I, O>> stages;

  StageOperator(Publisher<? extends I> source, Function<Runnable, Stage<I, O>> stages) {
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
    private final AtomicLong requested = new AtomicLong();
    private final AtomicBoolean requestIsDue = new AtomicBoolean();
    private Subscription upstream = Operators.emptySubscription();

    /** Set without a fence of its own, since entering and leaving the loop are fences. */
    private final AtomicReference<@Nullable I> input = new AtomicReference<>();

    private volatile @Nullable Throwable error;
    private volatile boolean inputEnded;
    private volatile boolean cancelled;

    // The loop's own.
    private @Nullable O output;
    private long emitted;
    private boolean awaitingInput;
    private boolean stageEnded;
    private @Nullable Throwable ending;
    private boolean terminated;

    Driver(CoreSubscriber<? super O> downstream, Function<Runnable, Stage<I, O>> stages) {
      this.downstream = downstream;
      stage = stages.apply(this::drain);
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
      if (input.get() != null) {
        upstream.cancel();
        onError(Exceptions.failWithOverflow());
        return;
      }
      input.setRelease(next);
      drain();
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
    void abort(Throwable thrown) {
      upstream.cancel();
      close();
      downstream.onError(thrown);
    }

    @Override
    void step() {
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
          emitted++;
          downstream.onNext(next);
        } else {
          return;
        }
      }
    }

    /** Requests outside the loop, so that a source that lingers there cannot hold up a timer. */
    @Override
    void afterDrain() {
      if (requestIsDue.get() && requestIsDue.getAndSet(false)) {
        upstream.request(1);
      }
    }

    /** Returns false if it has to wait. */
    private boolean advance() {
      output = stage.poll();
      if (output != null || (!stageEnded && feedStage())) {
        return true;
      }
      if (stageEnded) {
        if (!stage.isBusy()) {
          terminate();
        }
      } else if (!awaitingInput && hasDemand() && stage.hasRoom()) {
        awaitingInput = true;
        requestIsDue.setRelease(true);
      }
      return false;
    }

    private boolean feedStage() {
      boolean ended = inputEnded; // read first, or the last input could be missed
      I next = input.get();
      try {
        if (next != null) {
          input.setRelease(null);
          awaitingInput = false;
          stage.accept(next);
        } else if (ended) {
          endStage(error);
        }
      } catch (RuntimeException e) {
        upstream.cancel();
        endStage(e);
      }
      return next != null || ended;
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
      input.set(null);
      output = null;
      stage.close();
    }
  }
}
