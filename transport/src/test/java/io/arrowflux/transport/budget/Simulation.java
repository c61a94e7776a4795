package io.arrowflux.transport.budget;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;

/**
 * Runs one seeded crowd against a real {@link Ledger}, in a random order of events and with pauses
 * of the server. It checks the budget's four rules after each event. A breach names its rule.
 */
public final class Simulation implements Runnable {
  private static final long MEGABYTE = 1 << 20;
  private static final long LIMIT = 51 * MEGABYTE;
  private static final int LONGEST_WAIT = 600;
  private static final int FIVE_SECONDS = 50;

  private enum Crowd {
    LAWFUL,
    STALLED,
    POOLED,
    FORWARDING,
    MIXED
  }

  long now;
  long held;
  private final long seed;
  private final Random random;
  private final Crowd crowd;
  private final Ledger ledger =
      new Ledger(
          LIMIT, Long.MAX_VALUE, Ledger.TICK.multipliedBy(LONGEST_WAIT), () -> this.ticking = true);
  private final List<SimulatedCall> all = new ArrayList<>();
  private final List<SimulatedCall> open = new ArrayList<>();
  private final NavigableMap<Long, List<SimulatedCall>> arrivals = new TreeMap<>();
  private final List<Runnable> tasks = new ArrayList<>();
  private SimulatedCall newcomer;
  private boolean ticking;
  private long largest;
  private long lineLastMoved;
  private long lastWaitShed;
  private long pausedUntil;

  public Simulation(long seed) {
    this.seed = seed;
    random = new Random(new SplittableRandom(seed).nextLong());
    crowd = Crowd.values()[(int) (seed % Crowd.values().length)];
  }

  @Override
  public void run() {
    plan();
    while (!arrivals.isEmpty()
        || open.stream()
            .anyMatch(call -> !call.stalls() || call.state == SimulatedCall.State.WAITING)) {
      passOneTick();
      require(now < 100_000, "no hang", "calls are still open");
    }
    List.copyOf(open).forEach(SimulatedCall::end);
    require(
        held == 0 && ledger.hasPlenty() && !ledger.tick(),
        "no hang",
        "calls that have gone keep their room");
    if (crowd == Crowd.FORWARDING) {
      // The ledger cannot see who waits for whom, so it may have to shed some.
      require(all.stream().anyMatch(SimulatedCall::hasFinished), "no hang", "every call was shed");
    } else if (crowd != Crowd.MIXED) {
      require(
          all.stream().allMatch(call -> call.stalls() || call.hasFinished()),
          "no hang",
          "a call was shed that could have finished");
    }
  }

  void open(SimulatedCall call) {
    largest = Math.max(largest, (call.batchBytes + call.dictionaryBytes) * 5 / 4);
    all.add(call);
    open.add(call);
    call.open(ledger);
  }

  void later(Runnable task) {
    tasks.add(task);
  }

  void onShed(SimulatedCall call) {
    if (!call.stalls()) {
      require(
          call.state != SimulatedCall.State.WAITING
              || (now - call.waitingSince >= FIVE_SECONDS && now - lastWaitShed >= 5),
          "no hang",
          "a wait was ended before it was seen to be hopeless");
      lastWaitShed = now;
    }
    lineLastMoved = now;
    require(
        call.stalls() || call.state == SimulatedCall.State.WAITING,
        "lawful peers are safe",
        call.shedFor);
  }

  private void plan() {
    int count = 2 + random.nextInt(crowd == Crowd.STALLED ? 300 : 30);
    long size = sizeUpTo(crowd == Crowd.POOLED || crowd == Crowd.FORWARDING ? 12 : 64);
    var pool = new Semaphore(1 + random.nextInt(3));
    for (int i = 0; i < count; i++) {
      Crowd kind = crowd == Crowd.MIXED ? Crowd.values()[random.nextInt(4)] : crowd;
      var call =
          new SimulatedCall(
              this,
              random.nextInt(3) == 0
                      && (crowd == Crowd.MIXED || crowd == Crowd.LAWFUL || crowd == Crowd.STALLED)
                  ? sizeUpTo(64)
                  : size);
      call.batches = 1 + random.nextInt(kind == Crowd.STALLED ? 20 : 5);
      call.pool = kind == Crowd.POOLED ? pool : null;
      call.forwards = kind == Crowd.FORWARDING;
      if (kind == Crowd.LAWFUL || kind == Crowd.STALLED) {
        call.downloads = random.nextBoolean();
        call.dictionaryBytes =
            crowd != Crowd.LAWFUL && !call.downloads && random.nextInt(4) == 0 ? sizeUpTo(8) : 0;
      }
      if (kind == Crowd.STALLED) {
        call.stallsAfter = random.nextLong(Math.min(call.batchBytes * call.batches, 8 * MEGABYTE));
      } else {
        call.bytesPerTick =
            Math.max(100, call.batchBytes / (1 + random.nextInt(kind == Crowd.LAWFUL ? 200 : 3)));
        call.handlerTicks = random.nextInt(kind == Crowd.LAWFUL ? 40 : 10);
        call.quietTicks = random.nextInt(3) == 0 ? random.nextInt(30) : 0;
      }
      arrive(call, kind == Crowd.FORWARDING ? 0 : random.nextInt(30));
    }
    if (crowd == Crowd.STALLED) {
      newcomer = new SimulatedCall(this, sizeUpTo(64));
      newcomer.downloads = random.nextBoolean();
      arrive(newcomer, 30 + random.nextInt(100));
    }
  }

  /** From 16 KiB, with each power of two as likely as any other. */
  private long sizeUpTo(int megabytes) {
    return (long)
        (megabytes
            * MEGABYTE
            / Math.pow(megabytes * 64, random.nextDouble() * random.nextDouble()));
  }

  private void arrive(SimulatedCall call, long tick) {
    arrivals.computeIfAbsent(tick, any -> new ArrayList<>()).add(call);
  }

  /** While the event loop is paused, only the ledger's ticks go on. */
  private void passOneTick() {
    now++;
    if (ticking) {
      ticking = false;
      ticking |= ledger.tick();
    }
    if (newcomer == null && random.nextInt(300) == 0) {
      pausedUntil = now + 25;
    }
    if (now < pausedUntil) {
      return;
    }
    while (!arrivals.isEmpty() && arrivals.firstKey() <= now) {
      arrivals.pollFirstEntry().getValue().forEach(this::open);
    }
    open.forEach(call -> tasks.add(call::step));
    while (!tasks.isEmpty()) {
      Collections.swap(tasks, random.nextInt(tasks.size()), tasks.size() - 1);
      tasks.remove(tasks.size() - 1).run();
      require(
          held <= LIMIT + largest + open.size() * (SimulatedCall.SHARE + Ledger.FREE_BYTES),
          "bound",
          held + " bytes are held");
    }
    open.removeIf(call -> call.state == SimulatedCall.State.ENDED);
    checkWaits();
  }

  private void checkWaits() {
    long oldestWait =
        open.stream()
            .filter(call -> call.state == SimulatedCall.State.WAITING)
            .mapToLong(call -> call.waitingSince)
            .min()
            .orElse(now);
    require(
        now - Math.max(oldestWait, lineLastMoved) <= 2L * all.size() * LONGEST_WAIT,
        "no hang",
        "a wait does not end");
    if (newcomer != null && all.contains(newcomer) && newcomer.startedAt < 0) {
      require(
          now - newcomer.openedAt < FIVE_SECONDS,
          "newcomers get in",
          "it needs " + newcomer.batchBytes + " bytes");
    }
  }

  private void require(boolean holds, String rule, String detail) {
    if (!holds) {
      throw new AssertionError(
          "%s: %s (seed %d, %s, tick %d)".formatted(rule, detail, seed, crowd, now));
    }
  }
}
