package io.arrowflux.transport.guard;

import io.arrowflux.flux.WatchedSource;
import io.arrowflux.transport.TransportException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** One stream's chunks on their way to the decoder, failed if the peer stalls or hoards memory. */
final class GuardedInput implements Publisher<ByteBuffer>, WatchedSource {
  private final Flux<ByteBuffer> chunks;
  private final Duration stallTimeout;
  private final Budget.Account account;
  private final Sinks.Empty<Void> failure = Sinks.unsafe().empty();

  /** One timer serves many chunks: when it fires, it looks at how long this wait has lasted. */
  private final Disposable.Swap timer = Disposables.swap();

  private final Scheduler clock = Schedulers.parallel();
  private final AtomicBoolean timerIsSet = new AtomicBoolean();
  private volatile boolean waitingInMessage;
  private volatile long waitingSince;

  GuardedInput(Flux<ByteBuffer> chunks, Duration stallTimeout, Budget budget) {
    this.chunks = chunks;
    this.stallTimeout = stallTimeout;
    account = budget.open(this::fail);
  }

  @Override
  public void subscribe(Subscriber<? super ByteBuffer> decoder) {
    Interruption.of(chunks.doOnNext(chunk -> waitingInMessage = false), failure.asMono())
        .doFinally(
            signal -> {
              timer.dispose();
              account.close();
            })
        .subscribe(decoder);
  }

  @Override
  public void decoderHolds(long bytes) {
    account.hold(bytes);
    if (bytes > 0) {
      waitingSince = clock.now(TimeUnit.NANOSECONDS);
      waitingInMessage = true;
      setTimer(TimeUnit.NANOSECONDS.convert(stallTimeout));
    }
  }

  /** Ends the input with an error, which follows the batches that are already whole. */
  private void fail(Throwable error) {
    var unused = failure.tryEmitError(error); // only the first reason counts
  }

  private void setTimer(long nanos) {
    if (!timerIsSet.get() && timerIsSet.compareAndSet(false, true)) {
      timer.replace(clock.schedule(this::checkStall, nanos, TimeUnit.NANOSECONDS));
    }
  }

  private void checkStall() {
    timerIsSet.set(false);
    if (!waitingInMessage) {
      return;
    }
    long left =
        TimeUnit.NANOSECONDS.convert(stallTimeout)
            - (clock.now(TimeUnit.NANOSECONDS) - waitingSince);
    if (left > 0) {
      setTimer(left);
    } else {
      fail(
          new TransportException(
              TransportException.Kind.STALLED,
              "the peer sent nothing for "
                  + stallTimeout.toMillis()
                  + " ms in the middle of a message; the option is stallTimeout"));
    }
  }
}
