package io.arrowflux.compute;

import io.arrowflux.layout.BinaryLayout;
import io.arrowflux.layout.BoolLayout;
import io.arrowflux.layout.DictionaryLayout;
import io.arrowflux.layout.FixedLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.ViewLayout;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.BytesBuilder;
import io.arrowflux.schema.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Finds the rows that have equal keys. All nulls of a column are one key. */
public final class Group {
  /**
   * Byte strings up to this length are stored in the key's two words, with their length in the last
   * byte.
   */
  private static final int LONGEST_INLINE = 15;

  private static final int LENGTH_SHIFT = 56;

  // Markers for a key's second word. No inline key has these values.
  private static final long NULL = -1;
  private static final long HASHED = 16L << LENGTH_SHIFT;

  private final int[] ids;
  private final KeyTable table = new KeyTable();

  private Group(int rows) {
    ids = new int[rows];
  }

  /**
   * Keys are equal if their {@link KeyBytes} are equal. So 0.0 equals -0.0, and all NaNs are equal.
   */
  public static Groups byValue(List<Layout> keys) {
    Groups groups = of(keys.get(0), false);
    for (Layout key : keys.subList(1, keys.size())) {
      int[] first = groups.ids();
      int[] second = of(key, false).ids();
      var pairs = new Group(first.length);
      for (int row = 0; row < first.length; row++) {
        pairs.ids[row] = pairs.table.idOf(first[row], second[row], row);
      }
      groups = pairs.finish();
    }
    return groups;
  }

  /** Keys are equal only if all their bits are equal. */
  public static Groups byBits(Layout key) {
    return of(key, true);
  }

  static Groups ofLongs(long[] keys, @Nullable Bitmap validity) {
    var group = new Group(keys.length);
    for (int row = 0; row < keys.length; row++) {
      group.ids[row] =
          group.table.idOf(keys[row], validity == null || validity.get(row) ? 0 : NULL, row);
    }
    return group.finish();
  }

  private static Groups of(Layout key, boolean byBits) {
    if (key instanceof DictionaryLayout encoded) { // a dictionary may repeat values, or hold nulls
      Groups byIndex = of(encoded.indices, true);
      var used = (FixedLayout) Take.rows(encoded.indices, byIndex.firstRows());
      return byIndex.merged(of(Take.lookedUp(encoded.dictionary.values(), used), byBits));
    } else if (key instanceof BinaryLayout binary) {
      return new Group(key.length).ofOffsets(binary);
    } else if (key instanceof FixedLayout fixed) {
      if (key.type instanceof DataType.FloatingPoint && !byBits) {
        double[] reals = fixed.allReals();
        long[] bits = new long[reals.length];
        Arrays.setAll(bits, row -> Double.doubleToLongBits(reals[row] + 0.0));
        return ofLongs(bits, key.validity);
      }
      return fixed.width <= Long.BYTES && Integer.bitCount(fixed.width) == 1
          ? ofLongs(fixed.allBits(), key.validity)
          : new Group(key.length).ofBytes(key, fixed::slot);
    } else if (key instanceof BoolLayout bools) {
      long[] bits = new long[key.length];
      Arrays.setAll(bits, row -> bools.isValid(row) && bools.bits.get(row) ? 1 : 0);
      return ofLongs(bits, key.validity);
    }
    return new Group(key.length)
        .ofBytes(key, key instanceof ViewLayout ? key::bytesOf : row -> speltOut(key, row, byBits));
  }

  private static Bytes speltOut(Layout key, int row, boolean byBits) {
    var bytes = new BytesBuilder();
    if (byBits) {
      key.appendKey(row, bytes);
    } else {
      KeyBytes.append(key, row, bytes);
    }
    return bytes.snapshot();
  }

  /** Short texts, the commonest keys, are read as two words straight from the array. */
  private Groups ofOffsets(BinaryLayout key) {
    Bytes data = key.dataOf(0, key.length).onHeap();
    byte[] array = data.array();
    int shift = data.start() - key.offsets.get(0);
    int lastRoomyStart = array.length - 2 * Long.BYTES;
    IntFunction<Bytes> values = key::bytesOf;
    for (int row = 0, start = data.start(); row < ids.length; row++) {
      int end = key.offsets.get(row + 1) + shift;
      int size = end - start;
      if (size < Long.BYTES && start <= lastRoomyStart && key.isValid(row)) {
        ids[row] =
            table.idOf(
                Bytes.longAt(array, start) & lowBytes(size), (long) size << LENGTH_SHIFT, row);
      } else if (size <= LONGEST_INLINE && start <= lastRoomyStart && key.isValid(row)) {
        long rest = Bytes.longAt(array, start + Long.BYTES) & lowBytes(size - Long.BYTES);
        ids[row] = table.idOf(Bytes.longAt(array, start), rest | (long) size << LENGTH_SHIFT, row);
      } else {
        ids[row] = idOf(key, values, row);
      }
      start = end;
    }
    return finish();
  }

  private Groups ofBytes(Layout key, IntFunction<Bytes> values) {
    for (int row = 0; row < ids.length; ) {
      int end = key.repeatsUntil(row);
      Arrays.fill(ids, row, end, idOf(key, values, row));
      row = end;
    }
    return finish();
  }

  private int idOf(Layout key, IntFunction<Bytes> values, int row) {
    if (key.isNull(row)) {
      return table.idOf(0, NULL, row);
    }
    Bytes value = values.apply(row);
    if (value.length() <= LONGEST_INLINE) {
      return table.idOf(
          value.wordAt(0), value.wordAt(Long.BYTES) | (long) value.length() << LENGTH_SHIFT, row);
    }
    long hash = value.length();
    for (int at = 0; at < value.length(); at += Long.BYTES) {
      hash = table.mix(value.wordAt(at), hash);
    }
    for (long collisions = 0; ; collisions++) {
      int id = table.idOf(hash, HASHED + collisions, row);
      int first = table.firstRow(id);
      if (first == row || values.apply(first).compareUnsigned(value) == 0) {
        return id;
      }
    }
  }

  private Groups finish() {
    return new Groups(ids, table.firstRows());
  }

  private static long lowBytes(int count) {
    return (1L << (count * Byte.SIZE)) - 1;
  }
}
