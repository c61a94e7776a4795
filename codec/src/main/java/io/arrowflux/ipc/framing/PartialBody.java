package io.arrowflux.ipc.framing;

import io.arrowflux.memory.Bytes;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Collects a body, or long metadata, from several chunks. The declared length is not trusted, so
 * the array grows as the bytes arrive, and each growth is charged before it is allocated.
 */
final class PartialBody {
  private static final int GROWTH = 4;
  private static final byte[] NOTHING = {};

  private final int total;
  private final @Nullable KeptRanges selected;
  private final KeptRanges ranges;
  private final long believed;
  private final MemoryAccount account;
  private final ArrayPool.@Nullable Loan loan;
  private byte[] bytes = NOTHING;
  private int capacity;
  private int filled;
  private int passed;
  private int range;

  /**
   * @param selected null to keep all
   * @param believed how much may be allocated with the first byte
   * @param loan null for memory that is never reused
   */
  PartialBody(
      int total,
      @Nullable KeptRanges selected,
      long believed,
      MemoryAccount account,
      ArrayPool.@Nullable Loan loan) {
    this.loan = loan;
    this.total = total;
    this.selected = selected;
    this.believed = believed;
    this.account = account;
    ranges = selected == null ? KeptRanges.all(total) : selected;
  }

  /** For bytes that were taken from the input before their meaning was known. */
  void startWith(byte[] start) {
    account.adjust(start.length);
    bytes = start;
    capacity = start.length;
    filled = start.length;
    passed = start.length;
  }

  /**
   * Reads the missing bytes from the input, unless memory is refused. Returns whether the body is
   * complete.
   */
  boolean fill(ByteBuffer input) {
    while (true) {
      input.position(input.position() + skip(input.remaining()));
      if (passed == total) {
        return true;
      }
      int count = input.hasRemaining() ? Math.min(wanted(), input.remaining()) : 0;
      if (count == 0 || !makeRoom(count)) {
        return false;
      }
      input.get(bytes, filled, count);
      advance(count);
    }
  }

  /** Reads all that is wanted from a body that is known to be there. */
  void fill(Storage storage, long offset) {
    growTo(ranges.storedLength());
    for (skip(total); passed < total; skip(total)) {
      storage.copy(offset + passed, bytes, filled, wanted());
      advance(wanted());
    }
  }

  /** Passes up to {@code most} bytes that nobody wants, and returns how many. */
  int skip(long most) {
    int next = range < ranges.count() ? ranges.start(range) : total;
    int count = (int) Math.min(most, Math.max(0, next - passed));
    passed += count;
    return count;
  }

  int missing() {
    return total - passed;
  }

  int chargedBytes() {
    return capacity;
  }

  byte[] array() {
    return bytes;
  }

  Body toBody() {
    return new Body(
        loan == null ? Bytes.of(bytes) : loan.view(bytes, 0, filled), selected, capacity, loan);
  }

  private int wanted() {
    return ranges.end(range) - passed;
  }

  private void advance(int count) {
    filled += count;
    passed += count;
    if (passed == ranges.end(range)) {
      range++;
    }
  }

  private boolean makeRoom(int count) {
    if (count <= capacity - filled) {
      return true;
    }
    int grown = nextCapacity(filled + count);
    if (!account.tryCharge(grown, ranges.storedLength())) {
      return false;
    }
    int before = capacity;
    growTo(grown);
    account.adjust(-before);
    return true;
  }

  /**
   * Capacities are found by repeatedly dividing the final length, so that the last growth copies
   * only a fraction of the body.
   */
  private int nextCapacity(int needed) {
    int step = ranges.storedLength();
    while (step > believed && step / GROWTH >= needed) {
      step /= GROWTH;
    }
    return step;
  }

  private void growTo(int length) {
    if (loan != null && length == ranges.storedLength()) {
      byte[] lent = loan.take(length);
      System.arraycopy(bytes, 0, lent, 0, filled);
      bytes = lent;
    } else {
      bytes = Arrays.copyOf(bytes, length);
    }
    capacity = length;
  }
}
