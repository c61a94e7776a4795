package io.arrowflux.recording;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.arrowflux.ArrowStream;
import io.arrowflux.Position;
import io.arrowflux.column.Layouts;
import io.arrowflux.column.RecordBatch;
import java.io.IOException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;

/**
 * Feeds a {@link Recorder} from a stream. One worker does all the work, and is never interrupted,
 * since an interrupt would close the files.
 */
final class Appending extends BaseSubscriber<RecordBatch> {
  private static final long TICK_MILLIS = 200;
  private static final long RETRY_MILLIS = 20;

  private final FluxSink<Position> out;
  private final AtomicReference<@Nullable Throwable> failure;
  private final Scheduler.Worker worker = Schedulers.boundedElastic().createWorker();

  // Used only on the worker's thread.
  private @Nullable Recorder recorder;
  private long reportedRows;

  interface Opener {
    Recorder open(BooleanSupplier cancelled) throws IOException;
  }

  private interface Step {
    void run(Recorder recorder) throws IOException;
  }

  private Appending(FluxSink<Position> out, AtomicReference<@Nullable Throwable> failure) {
    this.out = out;
    this.failure = failure;
  }

  /**
   * A failure is stored and signalled after completion. Signalled at once, it would overtake the
   * last position.
   */
  static Flux<Position> run(ArrowStream stream, Opener opener) {
    return Flux.defer(
        () -> {
          var failure = new AtomicReference<@Nullable Throwable>();
          return Flux.<Position>create(
                  out -> new Appending(out, failure).start(stream.batches(), opener),
                  FluxSink.OverflowStrategy.LATEST)
              .concatWith(
                  Mono.defer(
                      () -> failure.get() == null ? Mono.empty() : Mono.error(failure::get)));
        });
  }

  @Override
  public Context currentContext() {
    return Context.of(out.contextView());
  }

  @Override
  protected void hookOnSubscribe(Subscription subscription) {
    request(1);
  }

  @Override
  protected void hookOnNext(RecordBatch batch) {
    RecordBatch kept = Layouts.keepable(batch);
    later(
        () ->
            attempt(
                open -> {
                  request(1); // the source makes the next batch meanwhile
                  open.write(kept);
                }));
  }

  @Override
  protected void hookOnComplete() {
    later(() -> end(null));
  }

  @Override
  protected void hookOnError(Throwable error) {
    later(() -> end(error));
  }

  private void start(Flux<RecordBatch> batches, Opener opener) {
    later(() -> open(batches, opener, 0));
    out.onCancel(
        () -> {
          cancel();
          later(() -> end(null));
        });
  }

  /** Waits for another writer without blocking, since that one may share this worker's thread. */
  private void open(Flux<RecordBatch> batches, Opener opener, long waitedMillis) {
    try {
      recorder = opener.open(out::isCancelled);
      reportedRows = recorder.storedEnd().row();
      worker.schedulePeriodically(
          () -> attempt(Recorder::tick), TICK_MILLIS, TICK_MILLIS, MILLISECONDS);
      // Subscribe on another thread than the worker's, since a source may block that thread while
      // it has no data.
      batches.subscribeOn(Schedulers.boundedElastic()).subscribe(this);
    } catch (Throwable e) {
      if (e instanceof WriterLock.Taken taken && waitedMillis < taken.patience.toMillis()) {
        worker.schedule(
            () -> open(batches, opener, waitedMillis + RETRY_MILLIS), RETRY_MILLIS, MILLISECONDS);
      } else {
        end(e);
      }
    }
  }

  private void attempt(Step step) {
    Recorder open = recorder;
    if (open != null) {
      try {
        step.run(open);
        report(open);
      } catch (Throwable e) { // an Error too, so that no batch is written after a gap
        end(e);
      }
    }
  }

  private void report(Recorder from) {
    if (from.storedEnd().row() > reportedRows) {
      reportedRows = from.storedEnd().row();
      out.next(from.storedEnd());
    }
  }

  private void end(@Nullable Throwable error) {
    cancel();
    failure.compareAndSet(null, error);
    Recorder open = recorder;
    recorder = null;
    if (open != null) {
      try {
        open.close();
      } catch (Throwable e) {
        failure.compareAndSet(null, e);
      }
      report(open);
    }
    out.complete();
    worker.dispose();
  }

  private void later(Runnable task) {
    try {
      worker.schedule(task);
    } catch (RejectedExecutionException e) {
      if (!worker.isDisposed()) { // a disposed worker means that the recording has ended
        throw e;
      }
    }
  }
}
