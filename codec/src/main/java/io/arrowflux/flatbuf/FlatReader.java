package io.arrowflux.flatbuf;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.arrowflux.error.ArrowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;

/**
 * Reads a FlatBuffer that may come from anyone. It owns a copy of the message and checks every
 * offset before following it: what points outside is an {@link ArrowException}.
 *
 * <p>Positions are absolute, and position 0 means absent. An absent table has only absent fields,
 * and an absent vector is empty.
 *
 * <pre>{@code
 * var reader = new FlatReader(message);
 * String name = reader.getString(reader.root(), 0);
 * boolean nullable = reader.getBool(reader.root(), 1, false);
 * }</pre>
 *
 * <p>References may share a target, so a caller that walks a tree must limit its own work.
 */
public final class FlatReader {
  private static final int VTABLE_HEADER_BYTES = 4;

  private final byte[] bytes;

  /** Copies the message. */
  public FlatReader(byte[] message) {
    bytes = message.clone();
  }

  /** Copies {@code length} bytes from an absolute index, without moving the buffer's position. */
  public FlatReader(ByteBuffer source, int index, int length) {
    Objects.checkFromIndexSize(index, length, source.limit());
    if (source.hasArray()) {
      int start = source.arrayOffset() + index;
      bytes = Arrays.copyOfRange(source.array(), start, start + length);
    } else {
      bytes = new byte[length];
      source.get(index, bytes);
    }
  }

  /** The message's length in bytes. */
  public int size() {
    return bytes.length;
  }

  /** A read-only view of the whole message. */
  public ByteBuffer toByteBuffer() {
    return ByteBuffer.wrap(bytes).asReadOnlyBuffer();
  }

  /** The unsigned byte at a position. */
  public int u8(int position) {
    return Byte.toUnsignedInt(bytes[within(position, Byte.BYTES)]);
  }

  /** The unsigned 16 bits at a position. */
  public int u16(int position) {
    return Short.toUnsignedInt(i16(position));
  }

  /** The unsigned 32 bits at a position. */
  public long u32(int position) {
    return Integer.toUnsignedLong(i32(position));
  }

  /** The signed 16 bits at a position. */
  public short i16(int position) {
    return (short) LittleEndian.I16.get(bytes, within(position, Short.BYTES));
  }

  /** The signed 32 bits at a position. */
  public int i32(int position) {
    return (int) LittleEndian.I32.get(bytes, within(position, Integer.BYTES));
  }

  /** The signed 64 bits at a position. */
  public long i64(int position) {
    return (long) LittleEndian.I64.get(bytes, within(position, Long.BYTES));
  }

  /** The position of the root table. */
  public int root() {
    return follow(0);
  }

  /** The position of a table's field, or 0 if it is absent or the vtable does not reach it. */
  public int field(int table, int slot) {
    if (slot < 0) {
      throw new IllegalArgumentException("slot < 0: " + slot);
    }
    if (table == 0) {
      return 0;
    }
    int vtable = spanning((long) table - i32(table), VTABLE_HEADER_BYTES);
    long entry = VTABLE_HEADER_BYTES + (long) Short.BYTES * slot;
    if (entry + Short.BYTES > u16(vtable)) {
      return 0;
    }
    int distance = u16(spanning(vtable + entry, Short.BYTES));
    return distance == 0 ? 0 : spanning((long) table + distance, 1);
  }

  /** A boolean field, or its default. */
  public boolean getBool(int table, int slot, boolean defaultValue) {
    return getU8(table, slot, defaultValue ? 1 : 0) != 0;
  }

  /** An unsigned 8-bit field, or its default. */
  public int getU8(int table, int slot, int defaultValue) {
    int position = field(table, slot);
    return position == 0 ? defaultValue : u8(position);
  }

  /** A signed 16-bit field, or its default. */
  public int getI16(int table, int slot, int defaultValue) {
    int position = field(table, slot);
    return position == 0 ? defaultValue : i16(position);
  }

  /** A signed 32-bit field, or its default. */
  public int getI32(int table, int slot, int defaultValue) {
    int position = field(table, slot);
    return position == 0 ? defaultValue : i32(position);
  }

  /** A signed 64-bit field, or its default. */
  public long getI64(int table, int slot, long defaultValue) {
    int position = field(table, slot);
    return position == 0 ? defaultValue : i64(position);
  }

  /** The position of the table, vector or string that a field refers to, or 0. */
  public int getRef(int table, int slot) {
    int position = field(table, slot);
    return position == 0 ? 0 : follow(position);
  }

  /** A string field, or "" if it is absent. Bytes that are not UTF-8 become U+FFFD. */
  public String getString(int table, int slot) {
    return new String(getStringBytes(table, slot), UTF_8);
  }

  /** A copy of a string field's bytes; none if it is absent. */
  public byte[] getStringBytes(int table, int slot) {
    int string = getRef(table, slot);
    int length = vectorLength(string, 1);
    return length == 0
        ? new byte[0]
        : Arrays.copyOfRange(bytes, string + Integer.BYTES, string + Integer.BYTES + length);
  }

  /** How many elements a vector has. Checks that the message has at least one byte for each. */
  public int vectorLength(int vector) {
    return vectorLength(vector, 1);
  }

  /**
   * How many elements a vector has. Checks that all of them, at the given size, lie within the
   * message.
   */
  public int vectorLength(int vector, int elementSize) {
    if (elementSize <= 0) {
      throw new IllegalArgumentException("elementSize <= 0: " + elementSize);
    }
    if (vector == 0) {
      return 0;
    }
    long count = u32(vector);
    spanning((long) vector + Integer.BYTES, count * elementSize);
    return (int) count;
  }

  /** The position of the table or string that an element of a vector refers to. */
  public int vectorTable(int vector, int index) {
    return follow(vectorStruct(vector, index, Integer.BYTES));
  }

  /** The position of an inline element of a vector: a struct or a scalar. */
  public int vectorStruct(int vector, int index, int elementSize) {
    int count = vectorLength(vector, elementSize);
    if (index < 0 || index >= count) {
      throw ArrowException.Kind.MALFORMED.because(
          "a FlatBuffer vector of %d has no element %d", count, index);
    }
    return vector + Integer.BYTES + index * elementSize;
  }

  private int follow(int position) {
    long distance = u32(position);
    if (distance == 0) {
      throw ArrowException.Kind.MALFORMED.because(
          "the FlatBuffer reference at %d points to itself", position);
    }
    return spanning(position + distance, Integer.BYTES);
  }

  private int within(int position, int width) {
    try {
      return Objects.checkIndex(
          position, bytes.length - width + 1); // the JIT merges this with the read's bounds check
    } catch (IndexOutOfBoundsException e) {
      throw outside(position, width);
    }
  }

  /** As {@link #within}, for computed numbers that may not fit an int. */
  private int spanning(long position, long length) {
    if (position < 0 || length > bytes.length - position) {
      throw outside(position, length);
    }
    return (int) position;
  }

  private ArrowException outside(long position, long length) {
    return ArrowException.Kind.MALFORMED.because(
        "%d bytes at %d lie outside a FlatBuffer of %d bytes", length, position, bytes.length);
  }
}
