package io.arrowflux.pipeline;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.flux.Pace;
import io.arrowflux.ipc.encode.SharedCompression;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.core.publisher.Operators;

/** One subscription to a source, for subscribers who come and go. */
public final class Broadcasting extends Fanout {
  public static final String SKIPPED_ROWS = "arrowflux:skipped_rows";

  /** What happens to a subscriber whose queue exceeds its byte limit. */
  public enum Overflow {
    FAIL,
    SKIP,
    WAIT
  }

  private static final class Listener {
    final Branch branch;
    final long maxBytes;
    final Overflow overflow;

    /**
     * Whether the subscriber has missed rows, and has not yet been given a batch that reports them.
     */
    boolean untold;

    Listener(Branch branch, long maxBytes, Overflow overflow) {
      this.branch = branch;
      this.maxBytes = maxBytes;
      this.overflow = overflow;
    }
  }

  /** Chooses where a subscriber starts, given the rows that are kept. It may throw. */
  public interface Start {
    long choose(long firstKept, long end);
  }

  /** A subscriber's batches, and how many rows came before them. */
  public record Resumed(long firstRow, Flux<RecordBatch> batches) {}

  private record Returning(Listener listener, Start start, MonoSink<Resumed> result) {}

  private final Flux<RecordBatch> source;
  private final RecentBatches recent;
  private final Queue<Returning> returning = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean connected = new AtomicBoolean();
  private final Queue<Listener> joining = new ConcurrentLinkedQueue<>();

  // Accessed only from the drain loop.
  private final List<Listener> listeners = new ArrayList<>();
  private boolean anyWaitedFor;
  private long rows;
  private boolean over;
  private @Nullable Throwable ending;

  public Broadcasting(Flux<RecordBatch> source, long windowBytes) {
    this.source = source;
    recent = new RecentBatches(windowBytes);
  }

  /**
   * The batches for a subscriber. With {@code WAIT}, if the source has not started, the
   * subscriber's queue is registered now instead of on subscription, so that it misses no rows.
   */
  public Flux<RecordBatch> batches(long maxBytes, Overflow overflow) {
    var reserved =
        new AtomicReference<@Nullable Branch>(
            overflow == Overflow.WAIT && !connected.get() ? listen(maxBytes, overflow) : null);
    return batchesOf(
        () ->
            Objects.requireNonNullElseGet(
                reserved.getAndSet(null), () -> listen(maxBytes, overflow)));
  }

  /**
   * Gives a scope the batches from a row that is still kept. The subscriber may fall behind by the
   * window's size plus {@code maxBytes}.
   */
  public <T> Flux<T> resume(
      Start start, long maxBytes, Function<Resumed, ? extends Publisher<T>> scope) {
    return Flux.using(
        () ->
            new Listener(
                new Branch(this), Operators.addCap(recent.maxBytes(), maxBytes), Overflow.FAIL),
        listener ->
            Mono.<Resumed>create(
                    result -> {
                      returning.add(new Returning(listener, start, result));
                      drain();
                    })
                .flatMapMany(scope),
        listener -> listener.branch.cancel());
  }

  private Flux<RecordBatch> batchesOf(Supplier<Branch> branch) {
    return new Flux<>() {
      @Override
      public void subscribe(CoreSubscriber<? super RecordBatch> subscriber) {
        branch.get().attach(subscriber);
        if (connected.compareAndSet(false, true)) {
          Pace pace = subscriber.currentContext().getOrDefault(Pace.class, null);
          (pace == null ? source : pace.applyTo(source)).subscribe(Broadcasting.this);
        }
      }
    };
  }

  public void dispose() {
    connected.set(true);
    stop(new CancellationException("the broadcast was disposed before its source ended"));
  }

  @Override
  void distribute(RecordBatch batch) {
    admit();
    listeners.removeIf(listener -> !listener.branch.isOpen());
    if (listeners.size() > 1) {
      SharedCompression.share(batch);
    }
    Branch.Measured measured = Branch.Measured.of(batch);
    for (Listener listener : listeners) {
      makeRoom(listener, listener.maxBytes - listener.branch.sizeOf(measured));
      listener.untold = false;
      listener.branch.offer(measured);
    }
    recent.add(measured);
    rows += batch.rowCount();
  }

  @Override
  void end(@Nullable Throwable error) {
    over = true;
    ending = error;
  }

  /**
   * A live source is paused only for a subscriber that chose {@code WAIT}. A source that has its
   * batches ready is read at the pace of the fastest subscriber.
   */
  @Override
  boolean tend() {
    admit();
    if (over) {
      listeners.forEach(
          listener -> listener.branch.end(ending == null && listener.untold ? tooLate() : ending));
      listeners.clear();
      return false;
    }
    return !(anyWaitedFor && listeners.stream().anyMatch(Broadcasting::holdsUpTheSource))
        && (!sourceIsReady() || listeners.stream().anyMatch(each -> each.branch.isHungry()));
  }

  private Branch listen(long maxBytes, Overflow overflow) {
    var branch = new Branch(this);
    joining.add(new Listener(branch, maxBytes, overflow));
    return branch;
  }

  private IllegalStateException tooLate() {
    return new IllegalStateException(
        "the broadcast ended before this subscriber got any of its "
            + rows
            + " rows; to get all, make each stream with WAIT before the first is subscribed to");
  }

  private void admit() {
    for (Listener joined = joining.poll(); joined != null; joined = joining.poll()) {
      if (Integer.bitCount(listeners.size()) == 1) { // now and then, for a source that is quiet
        listeners.removeIf(listener -> !listener.branch.isOpen());
      }
      joined.branch.missed(rows);
      joined.untold = rows > 0;
      listeners.add(joined);
      anyWaitedFor |= joined.overflow == Overflow.WAIT;
    }
    for (Returning back = returning.poll(); back != null; back = returning.poll()) {
      readmit(back);
    }
  }

  private void readmit(Returning back) {
    long firstRow;
    try {
      firstRow = back.start.choose(recent.firstRow(), rows);
    } catch (ArrowException gone) {
      back.result.error(gone);
      return;
    }
    listeners.removeIf(listener -> !listener.branch.isOpen());
    listeners.add(back.listener);
    recent.replay(firstRow, back.listener.branch);
    back.result.success(new Resumed(firstRow, batchesOf(() -> back.listener.branch)));
  }

  private static boolean holdsUpTheSource(Listener listener) {
    return listener.overflow == Overflow.WAIT && listener.branch.bytes() >= listener.maxBytes;
  }

  /**
   * Applies the overflow policy before a batch is queued. An empty queue accepts a batch of any
   * size.
   */
  private static void makeRoom(Listener listener, long mostBytes) {
    Branch branch = listener.branch;
    if (listener.overflow == Overflow.SKIP) {
      branch.skipTo(mostBytes);
    } else if (listener.overflow == Overflow.FAIL && branch.bytes() > Math.max(0, mostBytes)) {
      branch.fail(
          ArrowException.Kind.LIMIT_EXCEEDED.because(
              "this subscriber fell more than %d bytes behind the broadcast", listener.maxBytes));
    }
  }
}
