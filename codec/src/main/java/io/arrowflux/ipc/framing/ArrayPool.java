package io.arrowflux.ipc.framing;

import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.Lease;
import io.arrowflux.work.Work;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The arrays that one input's batches take turns in, where the user has asked for reuse. */
public final class ArrayPool {
  /** Two arrays, the body and its decompressed buffers, for each batch that can be in progress. */
  private static final int MOST_KEPT = 2 * (Work.threads() + 2);

  /** Batches differ a little, so a new array has this fraction to spare. */
  private static final int SPARE_FRACTION = 8;

  private final boolean keeps;

  /** The smallest first. */
  private final List<byte[]> free = new ArrayList<>();

  /**
   * Under a memory gate the pool keeps no arrays, because an idle array would not be charged to any
   * account.
   */
  ArrayPool(boolean keeps) {
    this.keeps = keeps;
  }

  Loan newLoan() {
    return new Loan();
  }

  private synchronized byte[] take(int length) {
    for (int i = 0; i < free.size(); i++) {
      if (free.get(i).length >= length) {
        return free.remove(i);
      }
    }
    long spare = keeps ? length / SPARE_FRACTION : 0;
    return new byte[(int) Math.min(Bytes.MAX_LENGTH, length + spare)];
  }

  private synchronized void giveBack(List<byte[]> arrays) {
    if (keeps) {
      free.addAll(arrays);
      free.sort(Comparator.comparingInt(array -> array.length));
      free.subList(0, Math.max(0, free.size() - MOST_KEPT)).clear();
    }
  }

  /** The arrays of one batch. */
  public final class Loan {
    private final Lease lease = new Lease();
    private final List<byte[]> arrays = new ArrayList<>(2);

    private Loan() {}

    /** An array of at least this length. It may contain old data. */
    public byte[] take(int length) {
      byte[] array = ArrayPool.this.take(length);
      arrays.add(array);
      return array;
    }

    /** Part of such an array, readable until the loan ends. */
    public Bytes view(byte[] array, int start, int length) {
      return Bytes.leased(array, start, length, lease);
    }

    public void end() {
      lease.end();
      giveBack(arrays);
      arrays.clear();
    }
  }
}
