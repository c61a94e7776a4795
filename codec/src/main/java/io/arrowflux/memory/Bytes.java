package io.arrowflux.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An immutable run of little-endian bytes, in an array or in someone else's ByteBuffer.
 *
 * <p>Reads are not checked against the run's own length: columns check their buffers once, when
 * they are made. The JVM still checks them against the memory behind it.
 *
 * <p>Leased bytes are immutable until their {@link Lease} ends, and reading them then throws.
 */
public final class Bytes {
  public static final Bytes EMPTY = of(new byte[0]);

  /** The longest array that every JVM can allocate, rounded down to a multiple of 64. */
  public static final int MAX_LENGTH = Integer.MAX_VALUE - 63;

  static final VarHandle SHORT = view(short[].class);
  static final VarHandle INT = view(int[].class);
  static final VarHandle LONG = view(long[].class);

  private static final VarHandle DOUBLE = view(double[].class);
  private static final ByteBuffer NO_BUFFER = ByteBuffer.allocate(0);

  /**
   * Null if the bytes are in a ByteBuffer or a leased array, so that one null check selects the
   * common case.
   */
  private final byte @Nullable [] array;

  private final ByteBuffer buffer;
  private final @Nullable Loan loan;
  private final int start;
  private final int length;

  private Bytes(
      byte @Nullable [] array, ByteBuffer buffer, @Nullable Loan loan, int start, int length) {
    this.array = array;
    this.buffer = buffer;
    this.loan = loan;
    this.start = start;
    this.length = length;
  }

  /** Shares an array, which must never change again. */
  public static Bytes of(byte[] array) {
    return of(array, 0, array.length);
  }

  public static Bytes of(byte[] array, int start, int length) {
    return new Bytes(array, NO_BUFFER, null, start, length);
  }

  /** Shares an array, which must not change before the lease ends. */
  public static Bytes leased(byte[] array, int start, int length, Lease lease) {
    return new Bytes(null, NO_BUFFER, new Loan(array, lease), start, length);
  }

  /** Shares part of a buffer, which must never change again. */
  public static Bytes viewOf(ByteBuffer buffer, int index, int length) {
    return buffer.hasArray()
        ? of(buffer.array(), buffer.arrayOffset() + index, length)
        : new Bytes(
            null, buffer.slice(index, length).order(ByteOrder.LITTLE_ENDIAN), null, 0, length);
  }

  public static Bytes viewOf(ByteBuffer buffer) {
    return viewOf(buffer, buffer.position(), buffer.remaining());
  }

  public static Bytes copyOf(ByteBuffer buffer, int index, int length) {
    if (buffer.hasArray()) {
      int from = buffer.arrayOffset() + index;
      return of(Arrays.copyOfRange(buffer.array(), from, from + length)); // skips the zeroing
    }
    byte[] copy = new byte[length];
    buffer.get(index, copy);
    return of(copy);
  }

  /** Rounds a length up to a multiple of a power of two. */
  public static long padded(long length, int alignment) {
    return (length + alignment - 1) & -alignment;
  }

  public int length() {
    return length;
  }

  public byte getByte(int index) {
    int at = start + index;
    return array != null ? array[at] : loan != null ? loan.getByte(at) : buffer.get(at);
  }

  public short getShort(int index) {
    int at = start + index;
    return array != null
        ? (short) SHORT.get(array, at)
        : loan != null ? loan.getShort(at) : buffer.getShort(at);
  }

  public int getInt(int index) {
    int at = start + index;
    return array != null
        ? (int) INT.get(array, at)
        : loan != null ? loan.getInt(at) : buffer.getInt(at);
  }

  public long getLong(int index) {
    int at = start + index;
    return array != null
        ? (long) LONG.get(array, at)
        : loan != null ? loan.getLong(at) : buffer.getLong(at);
  }

  /** The signed integer of 1, 2, 4 or 8 bytes at an index. */
  public long getSigned(int index, int width) {
    if (width == Long.BYTES) {
      return getLong(index);
    }
    return width == Integer.BYTES
        ? getInt(index)
        : width == Short.BYTES ? getShort(index) : getByte(index);
  }

  /** Decodes UTF-8; what is not UTF-8 becomes U+FFFD. */
  public String getString(int index, int count) {
    if (array != null) {
      return new String(array, start + index, count, UTF_8);
    }
    return loan != null
        ? loan.getString(start + index, count)
        : new String(toArray(index, count), UTF_8);
  }

  /**
   * For each of the first words: the word {@code step} bytes on, and its difference from this one,
   * all or-ed together. Most of the time of decoding goes here, so each memory has its own loop.
   */
  long signsOfSteps(int words, int step) {
    byte[] heap = loan == null ? array : loan.array;
    int end = start + words * Long.BYTES;
    long signs = 0;
    if (heap == null) {
      for (int at = start; at < end; at += Long.BYTES) {
        long next = buffer.getLong(at + step);
        signs |= next | (next - buffer.getLong(at));
      }
      return signs;
    }
    for (int at = start; at < end; at += Long.BYTES) {
      long next = longAt(heap, at + step);
      signs |= next | (next - longAt(heap, at));
    }
    checkLease();
    return signs;
  }

  public Bytes slice(int index, int count) {
    Objects.checkFromIndexSize(index, count, length);
    checkLease();
    return count == length ? this : new Bytes(array, buffer, loan, start + index, count);
  }

  /** Whether both hold the same bytes. It takes no time if they are the same memory. */
  @SuppressWarnings("ReferenceEquality") // the same memory, not equal content
  public boolean hasSameContent(Bytes other) {
    boolean sameMemory = array != null && array == other.array && start == other.start;
    return length == other.length && (sameMemory || toByteBuffer().equals(other.toByteBuffer()));
  }

  /** Compares lexicographically as unsigned bytes, which for UTF-8 is by code point. */
  public int compareUnsigned(Bytes other) {
    if (array != null && other.array != null) {
      return Arrays.compareUnsigned(
          array, start, start + length, other.array, other.start, other.start + other.length);
    }
    for (int i = 0; i < Math.min(length, other.length); i++) {
      if (getByte(i) != other.getByte(i)) {
        return Byte.compareUnsigned(getByte(i), other.getByte(i));
      }
    }
    return Integer.compare(length, other.length);
  }

  /** Up to 8 bytes from an index, with zeros in place of those past the end. */
  public long wordAt(int index) {
    if (index <= length - Long.BYTES) {
      return getLong(index);
    }
    long word = 0;
    for (int at = length - 1; at >= index; at--) {
      word = word << Byte.SIZE | Byte.toUnsignedLong(getByte(at));
    }
    return word;
  }

  public boolean isLeased() {
    return loan != null;
  }

  /** Whether {@link #array} may be called. */
  public boolean isOnHeap() {
    return array != null;
  }

  /** These bytes in an array that a loop can read with no further checks: the same, or a copy. */
  public Bytes onHeap() {
    return array != null ? this : of(toArray());
  }

  /** The array that they lie in, from {@link #start} on. Nobody may write to it. */
  public byte[] array() {
    return Objects.requireNonNull(array);
  }

  public int start() {
    return start;
  }

  /** The same memory without a check per read. Call {@link #checkLease} after the last read. */
  Bytes unguarded() {
    return loan == null ? this : of(loan.array, start, length);
  }

  void checkLease() {
    if (loan != null) {
      loan.lease.check();
    }
  }

  /** Whether {@code next} lies in the same memory, behind {@code used} bytes and then zeros. */
  @SuppressWarnings("ReferenceEquality") // the same memory, not equal content
  public boolean isFollowedBy(int used, int zeros, Bytes next) {
    if (array != next.array
        || buffer != next.buffer
        || loan != next.loan
        || next.start - start - used != zeros) {
      return false;
    }
    int bits = 0;
    for (int i = 0; i < zeros; i++) {
      bits |= getByte(used + i);
    }
    return bits == 0;
  }

  /** This run and the memory that follows it, which the caller knows to be as immutable. */
  public Bytes extendedTo(int newLength) {
    return newLength == length ? this : new Bytes(array, buffer, loan, start, newLength);
  }

  public void copyTo(int index, byte[] target, int targetIndex, int count) {
    if (array != null) {
      System.arraycopy(array, start + index, target, targetIndex, count);
    } else if (loan != null) {
      System.arraycopy(loan.array, start + index, target, targetIndex, count);
      checkLease(() -> Arrays.fill(target, targetIndex, targetIndex + count, (byte) 0));
    } else {
      buffer.get(start + index, target, targetIndex, count);
    }
  }

  public void copyTo(int index, long[] target, int at, int count) {
    numbers(index, count * Long.BYTES).asLongBuffer().get(target, at, count);
    checkLease(() -> Arrays.fill(target, at, at + count, 0));
  }

  public void copyTo(int index, int[] target, int at, int count) {
    numbers(index, count * Integer.BYTES).asIntBuffer().get(target, at, count);
    checkLease(() -> Arrays.fill(target, at, at + count, 0));
  }

  public void copyTo(int index, double[] target, int at, int count) {
    numbers(index, count * Double.BYTES).asDoubleBuffer().get(target, at, count);
    checkLease(() -> Arrays.fill(target, at, at + count, 0));
  }

  public void copyTo(int index, float[] target, int at, int count) {
    numbers(index, count * Float.BYTES).asFloatBuffer().get(target, at, count);
    checkLease(() -> Arrays.fill(target, at, at + count, 0));
  }

  /** The returned buffer does not check the lease, so it must not escape this class. */
  private ByteBuffer numbers(int index, int count) {
    byte[] heap = loan == null ? array : loan.array;
    return (heap != null
            ? ByteBuffer.wrap(heap, start + index, count)
            : buffer.slice(start + index, count))
        .order(ByteOrder.LITTLE_ENDIAN);
  }

  /**
   * Checks the lease after a copy. If the lease has ended, the copy is wiped, since it may hold
   * another batch's rows.
   */
  private void checkLease(Runnable wipe) {
    try {
      checkLease();
    } catch (IllegalStateException ended) {
      wipe.run();
      throw ended;
    }
  }

  public byte[] toArray() {
    return toArray(0, length);
  }

  public byte[] toArray(int index, int count) {
    byte[] copy = new byte[count];
    copyTo(index, copy, 0, count);
    return copy;
  }

  /**
   * A read-only view, with a position of its own. Leased bytes are copied, because a ByteBuffer
   * cannot be invalidated when the lease ends.
   */
  public ByteBuffer toByteBuffer() {
    if (loan != null) {
      return ByteBuffer.wrap(toArray()).asReadOnlyBuffer();
    }
    return (array != null ? ByteBuffer.wrap(array) : buffer)
        .slice(start, length)
        .asReadOnlyBuffer();
  }

  /** A buffer with an accessible array, for libraries that need one. Nobody may write to it. */
  public ByteBuffer toArrayBacked() {
    return array != null ? ByteBuffer.wrap(array, start, length) : ByteBuffer.wrap(toArray());
  }

  /** A copy with the byte order changed, in values that are made of parts of the given widths. */
  public Bytes swapped(int... partWidths) {
    byte[] copy = toArray();
    int valueWidth = Arrays.stream(partWidths).sum();
    for (int at = 0; valueWidth > 1 && at <= length - valueWidth; ) {
      for (int width : partWidths) {
        reverse(copy, at, width);
        at += width;
      }
    }
    return of(copy);
  }

  public static void reverse(byte[] bytes, int index, int count) {
    for (int low = index, high = index + count - 1; low < high; low++, high--) {
      byte kept = bytes[low];
      bytes[low] = bytes[high];
      bytes[high] = kept;
    }
  }

  public static long longAt(byte[] source, int index) {
    return (long) LONG.get(source, index);
  }

  public static int intAt(byte[] source, int index) {
    return (int) INT.get(source, index);
  }

  public static void putDouble(byte[] target, int index, double value) {
    DOUBLE.set(target, index, value);
  }

  public static double doubleAt(byte[] source, int index) {
    return (double) DOUBLE.get(source, index);
  }

  public static void putInt(byte[] target, int index, int value) {
    INT.set(target, index, value);
  }

  public static void putLong(byte[] target, int index, long value) {
    LONG.set(target, index, value);
  }

  private static VarHandle view(Class<?> arrayType) {
    return MethodHandles.byteArrayViewVarHandle(arrayType, ByteOrder.LITTLE_ENDIAN);
  }

  /** A leased array. Each read is checked once it is made. */
  @SuppressWarnings("ArrayRecordComponent") // compared by identity
  private record Loan(byte[] array, Lease lease) {
    byte getByte(int at) {
      return (byte) checked(array[at]);
    }

    short getShort(int at) {
      return (short) checked((short) SHORT.get(array, at));
    }

    int getInt(int at) {
      return (int) checked((int) INT.get(array, at));
    }

    long getLong(int at) {
      return checked((long) LONG.get(array, at));
    }

    String getString(int at, int count) {
      var text = new String(array, at, count, UTF_8);
      lease.check();
      return text;
    }

    private long checked(long value) {
      lease.check();
      return value;
    }
  }
}
