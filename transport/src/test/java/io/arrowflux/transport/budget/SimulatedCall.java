package io.arrowflux.transport.budget;

import io.arrowflux.transport.TransportException;
import java.util.concurrent.Semaphore;

/**
 * A call as the ledger sees it: a peer that moves bytes or stalls, and a handler that takes its
 * time.
 */
final class SimulatedCall implements Claim.Owner {
  /** What it may hold without asking: the rest of a read, or a write. */
  static final int SHARE = 4 << 10;

  enum State {
    ASKING,
    WAITING,
    MOVING,
    HANDLING,
    QUIET,
    ENDED
  }

  long batchBytes;
  long dictionaryBytes;
  int batches = 1;
  long bytesPerTick = Long.MAX_VALUE / 2;
  int handlerTicks;
  int quietTicks;
  boolean downloads;

  /** After so many bytes its peer falls silent. */
  long stallsAfter = Long.MAX_VALUE;

  /** Its handler takes one of these with the first batch, and keeps it. */
  Semaphore pool;

  /** Its handler passes each batch on to another call of the same server. */
  boolean forwards;

  State state = State.ASKING;
  long held;
  long openedAt;
  long startedAt = -1;
  long waitingSince;
  String shedFor;
  private final Simulation world;
  private final Runnable retry = this::retry;
  private Claim claim;
  private SimulatedCall target;
  private SimulatedCall source;
  private long message;
  private long capacity;
  private long filled;
  private long moved;
  private long until;
  private int done;
  private boolean hasConnection;

  SimulatedCall(Simulation world, long batchBytes) {
    this.world = world;
    this.batchBytes = batchBytes;
  }

  void open(Ledger ledger) {
    claim = ledger.open(this);
    claim.adjust(SHARE);
    openedAt = world.now;
    message = dictionaryBytes > 0 ? dictionaryBytes : batchBytes;
  }

  boolean stalls() {
    return stallsAfter != Long.MAX_VALUE;
  }

  boolean hasFinished() {
    return done == batches;
  }

  void step() {
    switch (state) {
      case ASKING -> ask();
      case MOVING -> move();
      case HANDLING -> handle();
      case QUIET ->
          state =
              world.now >= until && (source == null || source.state == State.HANDLING)
                  ? State.ASKING
                  : state;
      case WAITING, ENDED -> {}
    }
  }

  void end() {
    if (state != State.ENDED) {
      state = State.ENDED;
      claim.close();
      if (hasConnection) {
        pool.release();
      }
      for (SimulatedCall partner : new SimulatedCall[] {target, source}) {
        if (partner != null && !hasFinished()) {
          partner.end();
        }
      }
    }
  }

  @Override
  public void resume(Runnable again) {
    world.later(again);
  }

  @Override
  public void probe() {
    world.later(
        () -> {
          if (state == State.MOVING) {
            claim.blamePeer();
          }
        });
  }

  @Override
  public void shed(TransportException reason) {
    shedFor = reason.getMessage();
    world.onShed(this);
    world.later(this::end);
  }

  @Override
  public void onMemory(long change) {
    held += change;
    world.held += change;
  }

  private void retry() {
    state = state == State.WAITING ? State.ASKING : state;
    step();
  }

  /** An upload's array grows in steps, as the decoder's does. */
  private void ask() {
    long step = message;
    while (!downloads && done == 0 && step / 4 > Math.max(filled, 8 << 10)) {
      step /= 4;
    }
    if (!(downloads ? claim.tryExpect(step, retry) : claim.tryCharge(step, message, retry))) {
      state = State.WAITING;
      waitingSince = world.now;
      return;
    }
    if (downloads) {
      claim.expect(0);
      claim.adjust(step);
    }
    claim.adjust(-capacity);
    capacity = step;
    startedAt = startedAt < 0 && step == message ? world.now : startedAt;
    state = State.MOVING;
    move();
  }

  private void move() {
    long count = Math.min(Math.min(bytesPerTick, capacity - filled), stallsAfter - moved);
    filled += count;
    moved += count;
    claim.moved(count);
    if (filled < capacity) {
      return;
    } else if (filled < message) {
      state = State.ASKING;
    } else if (dictionaryBytes > 0) {
      dictionaryBytes = 0;
      nextMessage(0);
    } else {
      state = State.HANDLING;
      until = world.now + handlerTicks;
      return;
    }
    step();
  }

  private void handle() {
    hasConnection = hasConnection || (pool != null && pool.tryAcquire());
    if (forwards && target == null) {
      target = new SimulatedCall(world, batchBytes);
      target.batches = batches;
      target.source = this;
      world.open(target);
    }
    if (world.now < until
        || (pool != null && !hasConnection)
        || (forwards && target.done <= done)) {
      return;
    }
    claim.adjust(-capacity);
    claim.batchDone();
    if (++done == batches) {
      end();
    } else {
      nextMessage(quietTicks);
    }
  }

  private void nextMessage(int ticksFromNow) {
    message = batchBytes;
    capacity = 0;
    filled = 0;
    until = world.now + ticksFromNow;
    state = ticksFromNow > 0 || source != null ? State.QUIET : State.ASKING;
  }
}
