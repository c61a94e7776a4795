package io.arrowflux.transport.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Hands values from an event loop, without a lock, to a test that waits for them. */
public final class Mailbox<T> {
  private final Queue<T> values = new ConcurrentLinkedQueue<>();
  private final Semaphore count = new Semaphore(0);

  public void add(T value) {
    values.add(value);
    count.release();
  }

  public T take() throws InterruptedException {
    assertThat(count.tryAcquire(Batches.PATIENCE.toSeconds(), TimeUnit.SECONDS))
        .as("a value came")
        .isTrue();
    return values.remove();
  }

  public List<T> soFar() {
    return List.copyOf(values);
  }
}
