package io.arrowflux.compute;

import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Assigns numbers to keys of two longs, in an open-addressing hash table. The seed is secret, so no
 * input can force collisions.
 */
final class KeyTable {
  private static final int FIRST_SLOTS = 64;

  /**
   * Up to this size the table is kept at most a quarter full, because a second probe costs a
   * mispredicted branch.
   */
  private static final int SPARSE_SLOTS = 1 << 16;

  private final long firstSeed = ThreadLocalRandom.current().nextLong();
  private final long secondSeed = ThreadLocalRandom.current().nextLong();

  /** Each slot has a key's number plus one, or 0 if it is empty. */
  private int[] slots = new int[FIRST_SLOTS];

  private long[] keys = new long[FIRST_SLOTS / 2];
  private int[] firstRows = new int[FIRST_SLOTS / 4];
  private int count;

  /** The number of a key. A new key is added, with {@code row} as its first row. */
  int idOf(long first, long second, int row) {
    int mask = slots.length - 1;
    for (int slot = (int) mix(first, second) & mask; ; slot = (slot + 1) & mask) {
      int id = slots[slot] - 1;
      if (id < 0) {
        return add(slot, first, second, row);
      } else if (keys[2 * id] == first && keys[2 * id + 1] == second) {
        return id;
      }
    }
  }

  int firstRow(int id) {
    return firstRows[id];
  }

  int[] firstRows() {
    return Arrays.copyOf(firstRows, count);
  }

  /** A hash of two words. */
  long mix(long first, long second) {
    long left = first ^ firstSeed;
    long right = second ^ secondSeed;
    long folded = ((left * right) ^ Math.multiplyHigh(left, right)) * 0x9e3779b97f4a7c15L;
    return folded ^ (folded >>> Integer.SIZE);
  }

  private int add(int slot, long first, long second, int row) {
    int id = count++;
    keys[2 * id] = first;
    keys[2 * id + 1] = second;
    firstRows[id] = row;
    slots[slot] = count;
    if (count == firstRows.length) {
      grow();
    }
    return id;
  }

  private void grow() {
    slots = new int[Math.multiplyExact(slots.length, slots.length < SPARSE_SLOTS ? 4 : 2)];
    firstRows = Arrays.copyOf(firstRows, slots.length / (slots.length <= SPARSE_SLOTS ? 4 : 2));
    keys = Arrays.copyOf(keys, 2 * firstRows.length);
    int mask = slots.length - 1;
    for (int id = 0; id < count; id++) {
      int slot = (int) mix(keys[2 * id], keys[2 * id + 1]) & mask;
      while (slots[slot] != 0) {
        slot = (slot + 1) & mask;
      }
      slots[slot] = id + 1;
    }
  }
}
