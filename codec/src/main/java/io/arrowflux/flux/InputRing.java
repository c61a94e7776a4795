package io.arrowflux.flux;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;

/** The inputs that one thread has added and another has not yet taken. It takes them in runs. */
final class InputRing {
  /** Takes some of the given inputs, from the first on, and returns how many. */
  interface Taker {
    int take(Object[] inputs, int from, int count);
  }

  private final Object[] slots;
  private final AtomicLong added = new AtomicLong();
  private final AtomicLong taken = new AtomicLong();

  /** The capacity is a power of two. */
  InputRing(int capacity) {
    slots = new Object[capacity];
  }

  /** Returns false if it is full. */
  boolean add(Object input) {
    long count = added.getPlain();
    if (count - taken.get() == slots.length) {
      return false;
    }
    slots[(int) count & (slots.length - 1)] = input;
    if (slots.length == 1) {
      added.setRelease(count + 1); // the taker is always told
    } else {
      added.set(count + 1);
    }
    return true;
  }

  long added() {
    return added.get();
  }

  long taken() {
    return taken.get();
  }

  boolean isEmpty() {
    return added.get() == taken.get();
  }

  void giveTo(Taker taker) {
    long before = taken.get();
    int from = (int) before & (slots.length - 1);
    int count = taker.take(slots, from, (int) Math.min(added.get() - before, slots.length - from));
    Arrays.fill(slots, from, from + count, null);
    taken.setRelease(before + count);
  }

  void clear() {
    Arrays.fill(slots, null);
  }
}
