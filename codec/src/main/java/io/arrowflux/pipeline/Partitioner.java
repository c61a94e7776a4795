package io.arrowflux.pipeline;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.flux.Pace;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxOperator;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/** Divides one subscription's rows among a Flux for each part, and emits those as they appear. */
public final class Partitioner<K, P> extends Fanout implements Subscription {
  /** How rows are divided, and what is emitted for a part. */
  public interface Plan<K, P> {
    /** The parts that exist before any row does. */
    List<K> firstParts();

    Map<K, RecordBatch> split(RecordBatch batch);

    /** {@code rows} is the part's first batch, unless it is one of the first parts. */
    P open(K part, @Nullable RecordBatch rows, Flux<RecordBatch> batches);
  }

  private final CoreSubscriber<? super P> downstream;
  private final Plan<K, P> plan;
  private final int maxParts;
  private final long maxBytes;
  private final AtomicLong requested = new AtomicLong();
  private final AtomicLong waitingBytes = new AtomicLong();
  private final Set<Branch> unclaimed = ConcurrentHashMap.newKeySet();
  private volatile boolean cancelled;

  // Accessed only from the drain loop.
  private final Map<K, Branch> branches = new LinkedHashMap<>();
  private final Queue<Map.Entry<Branch, P>> unannounced = new ArrayDeque<>();
  private boolean over;
  private boolean terminated;

  private Partitioner(
      CoreSubscriber<? super P> downstream, Plan<K, P> plan, int maxParts, long maxBytes) {
    this.downstream = downstream;
    this.plan = plan;
    this.maxParts = maxParts;
    this.maxBytes = maxBytes;
    plan.firstParts().forEach(part -> branches.put(part, open(part, null)));
  }

  public static <K, P> Flux<P> partition(
      Flux<RecordBatch> batches, Plan<K, P> plan, int maxParts, long maxBytes) {
    return new FluxOperator<RecordBatch, P>(Pace.ofContext(batches)) {
      @Override
      public void subscribe(CoreSubscriber<? super P> downstream) {
        var partitioner = new Partitioner<K, P>(downstream, plan, maxParts, maxBytes);
        downstream.onSubscribe(partitioner);
        source.subscribe(partitioner);
      }
    };
  }

  @Override
  public Context currentContext() {
    return downstream.currentContext();
  }

  @Override
  public void request(long count) {
    if (Operators.validate(count)) {
      requested.accumulateAndGet(count, Operators::addCap);
      drain();
    }
  }

  /**
   * Partitions that were already emitted keep running for as long as any of them has a subscriber.
   */
  @Override
  public void cancel() {
    cancelled = true;
    drain();
  }

  @Override
  public void onBytes(long change) {
    waitingBytes.addAndGet(change);
  }

  @Override
  void distribute(RecordBatch batch) {
    plan.split(batch)
        .forEach(
            (part, rows) -> {
              Branch branch = branches.get(part);
              if (branch == null && !cancelled) {
                requireRoomForAPart();
                branch = open(part, rows);
                branches.put(part, branch);
                announce();
              }
              if (branch != null) {
                branch.offer(Branch.Measured.of(rows));
              }
            });
  }

  /**
   * Signals an error without waiting for demand. Otherwise a consumer that is waiting for a
   * partition would never receive it.
   */
  @Override
  void end(@Nullable Throwable error) {
    over = true;
    announce();
    branches.values().forEach(branch -> branch.end(error));
    if (error != null && !cancelled) { // flatMap has cancelled if a part told it
      terminated = true;
      unannounced.clear();
      downstream.onError(error);
    }
  }

  @Override
  boolean tend() {
    announce();
    if (over) {
      if (unannounced.isEmpty() && !terminated && !cancelled) {
        terminated = true;
        downstream.onComplete();
      }
      return false;
    }
    if (cancelled && claimed().noneMatch(Branch::isOpen)) {
      stop(new CancellationException("the partitions were cancelled"));
      return false;
    }
    if (waitingBytes.get() >= maxBytes) {
      requireAWayOut();
      return false;
    }
    return claimed().anyMatch(Branch::isHungry)
        || (!cancelled && requested.get() > 0 && claimed().noneMatch(Branch::isOpen));
  }

  private Stream<Branch> claimed() {
    return branches.values().stream().filter(branch -> !unclaimed.contains(branch));
  }

  private Branch open(K part, @Nullable RecordBatch rows) {
    var branch = new Branch(this);
    unclaimed.add(branch);
    Flux<RecordBatch> batches =
        new Flux<>() {
          @Override
          public void subscribe(CoreSubscriber<? super RecordBatch> subscriber) {
            if (unclaimed.remove(branch)) {
              branch.attach(subscriber);
            } else {
              Operators.error(
                  subscriber, new IllegalStateException("a partition can be subscribed to once"));
            }
          }
        };
    unannounced.add(Map.entry(branch, plan.open(part, rows, batches)));
    return branch;
  }

  private void announce() {
    while (!unannounced.isEmpty() && !terminated && (cancelled || requested.get() > 0)) {
      Map.Entry<Branch, P> next = unannounced.remove();
      if (cancelled) {
        next.getKey().cancel();
      } else {
        requested.decrementAndGet();
        downstream.onNext(next.getValue());
      }
    }
  }

  private void requireRoomForAPart() {
    if (branches.size() == maxParts) {
      throw ArrowException.Kind.LIMIT_EXCEEDED.because(
          "the stream has more than %d keys; partition it by hash, or raise maxKeys", maxParts);
    }
  }

  /**
   * Fails the stream if the byte limit is reached and all queued rows are in partitions without a
   * subscriber. A slow subscriber frees memory eventually, but those partitions never would.
   */
  private void requireAWayOut() {
    if (claimed().allMatch(branch -> branch.bytes() == 0) && waitingBytes.get() >= maxBytes) {
      stop(
          ArrowException.Kind.LIMIT_EXCEEDED.because(
              "over %d bytes wait in %d partitions that nobody has subscribed to; raise flatMap's concurrency, or maxWaitingBytes",
              maxBytes, unclaimed.size()));
    }
  }
}
