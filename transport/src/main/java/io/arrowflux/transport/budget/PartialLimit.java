package io.arrowflux.transport.budget;

import io.arrowflux.transport.TransportException;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** The memory that one server's streams may hold, together, for partly received messages. */
public final class PartialLimit {
  private final long limit;
  private final boolean totalCounts;
  private final AtomicLong used = new AtomicLong();
  private final Set<Holder> holders = ConcurrentHashMap.newKeySet();

  /** A budget that is no larger keeps the total down itself, by making streams wait. */
  public PartialLimit(long limit, long budget) {
    totalCounts = limit < budget;
    this.limit = limit;
  }

  /** A stream is failed through the callback if it has to give way. */
  public Holder open(Consumer<Throwable> evict) {
    return new Holder(evict);
  }

  /**
   * Refusing whoever asks last would let a hoarder shut everyone else out, so the stream that has
   * held the most for the longest gives way.
   */
  private void makeRoom() {
    while (used.get() > limit) {
      long now = System.nanoTime();
      Optional<Holder> worst =
          holders.stream().max(Comparator.comparingDouble(holder -> holder.byteNanos(now)));
      if (worst.isEmpty()) {
        return;
      }
      worst.get().evict();
    }
  }

  /** One stream. */
  public final class Holder {
    private static final long CLOSED = -1;

    private final Consumer<Throwable> onEviction;
    private final AtomicLong held = new AtomicLong();
    private volatile long since;

    private Holder(Consumer<Throwable> onEviction) {
      this.onEviction = onEviction;
    }

    public void hold(long bytes) {
      if (bytes > limit) {
        evict();
        return;
      }
      if (!totalCounts) {
        return;
      }
      long before = held.getAndUpdate(now -> now == CLOSED ? CLOSED : bytes);
      if (before == CLOSED || before == bytes) {
        return;
      }
      used.addAndGet(bytes - before);
      if (before == 0) {
        since = System.nanoTime();
        holders.add(this);
      }
      if (held.get() <= 0) { // read again, as another thread may have closed it
        holders.remove(this);
      }
      if (bytes > before) {
        makeRoom();
      }
    }

    public void close() {
      used.addAndGet(-Math.max(0, held.getAndSet(CLOSED)));
      holders.remove(this);
    }

    private double byteNanos(long now) {
      return (double) held.get() * Math.max(1, now - since);
    }

    private void evict() {
      close();
      onEviction.accept(
          new TransportException(
              TransportException.Kind.OVERLOADED,
              "partly received messages need more than "
                  + limit
                  + " bytes; the option is maxPartialBytes"));
    }
  }
}
