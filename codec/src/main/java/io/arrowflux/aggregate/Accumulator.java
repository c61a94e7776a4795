package io.arrowflux.aggregate;

import io.arrowflux.layout.Layout;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.BitmapBuilder;
import io.arrowflux.memory.Finish;
import java.util.Arrays;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One aggregate's state for each key. It takes rows in their order, so how they are batched does
 * not matter.
 */
interface Accumulator {
  /**
   * Some rows of a stream, and the key of each.
   *
   * @param keyCount how many keys there are so far
   * @param rowNumbers each row's position in its stream, for errors
   * @param times each row's event time; null outside a window
   */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  record Rows(int[] keys, int keyCount, IntToLongFunction rowNumbers, long @Nullable [] times) {}

  void add(Rows rows, Layout values);

  /** The results of some keys. */
  Layout results(int from, int count);

  long bytes();

  /** An array with room for so many keys. */
  static long[] grown(long[] array, int keyCount) {
    return array.length >= keyCount
        ? array
        : Arrays.copyOf(array, capacity(array.length, keyCount));
  }

  static int capacity(int old, int needed) {
    return Math.max(needed, old + old / 2);
  }

  /** A bit for each key that has seen a value. */
  static Bitmap present(long[] counts, int from, int count) {
    var bits = new BitmapBuilder();
    for (int key = from; key < from + count; key++) {
      bits.append(counts[key] > 0);
    }
    return bits.build(Finish.TRIM);
  }
}
