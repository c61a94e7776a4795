package io.arrowflux.transport.testing;

import io.arrowflux.transport.Peer;
import io.arrowflux.transport.StreamListener;
import java.util.concurrent.atomic.AtomicLong;

/** What a server says of its budget. */
public final class Gauge implements StreamListener {
  public final AtomicLong memory = new AtomicLong();
  public final AtomicLong peak = new AtomicLong();
  public final AtomicLong waits = new AtomicLong();
  public final AtomicLong evictions = new AtomicLong();
  public final AtomicLong bytesIn = new AtomicLong();

  @Override
  public void onMemory(Peer peer, long change) {
    peak.accumulateAndGet(memory.addAndGet(change), Math::max);
  }

  @Override
  public void onWait(Peer peer) {
    waits.incrementAndGet();
  }

  @Override
  public void onEviction(Peer peer) {
    evictions.incrementAndGet();
  }

  @Override
  public void onBytes(Peer peer, Direction direction, int count) {
    bytesIn.addAndGet(direction == Direction.IN ? count : 0);
  }
}
