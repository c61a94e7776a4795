package io.arrowflux.flatbuf;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Objects;

/**
 * Builds one FlatBuffer, back to front: children before the tables that refer to them, and a
 * vector's last element first.
 *
 * <p>An <em>offset</em> names something already written by its distance from the buffer's end, so
 * it stays valid as the buffer grows. Offset 0 means absent.
 *
 * <pre>{@code
 * var builder = new FlatBufferBuilder();
 * int name = builder.createString("bid");
 * builder.startTable(2);
 * builder.addOffset(0, name);
 * builder.addBool(1, true, false);
 * byte[] message = builder.finish(builder.endTable());
 * }</pre>
 *
 * <p>Calls out of order, and any use after {@link #finish}, throw {@link IllegalStateException}.
 */
public final class FlatBufferBuilder {
  private static final int DEFAULT_CAPACITY = 1024;
  private static final int MAX_CAPACITY = Integer.MAX_VALUE - 8;
  private static final int MAX_U16 = 0xffff;
  private static final int VTABLE_HEADER_ENTRIES = 2;

  private enum State {
    IDLE,
    IN_TABLE,
    IN_VECTOR,
    FINISHED
  }

  private byte[] bytes;
  private int size;
  private int widestAlignment = 1;
  private State state = State.IDLE;

  private int[] slotOffsets = {};
  private int tableStart;
  private int vectorCount;
  private int vectorEnd;

  /** A builder that grows from 1024 bytes. */
  public FlatBufferBuilder() {
    this(DEFAULT_CAPACITY);
  }

  /** A builder that grows from the given number of bytes. */
  public FlatBufferBuilder(int capacity) {
    if (capacity < 0) {
      throw new IllegalArgumentException("capacity < 0: " + capacity);
    }
    bytes = new byte[capacity];
  }

  /** The offset of what was written last, which is also the number of bytes written. */
  public int offset() {
    requireUnfinished();
    return size;
  }

  /** Writes the low 8 bits of a value. */
  public void prependU8(int value) {
    int position = claimAligned(Byte.BYTES);
    bytes[position] = (byte) value;
  }

  /** Writes a boolean as one byte. */
  public void prependBool(boolean value) {
    prependU8(value ? 1 : 0);
  }

  /** Writes the low 16 bits of a value, aligned. */
  public void prependI16(int value) {
    int position = claimAligned(Short.BYTES);
    LittleEndian.I16.set(bytes, position, (short) value);
  }

  /** Writes 32 bits, aligned. */
  public void prependI32(int value) {
    int position = claimAligned(Integer.BYTES);
    LittleEndian.I32.set(bytes, position, value);
  }

  /** Writes 64 bits, aligned. */
  public void prependI64(long value) {
    int position = claimAligned(Long.BYTES);
    LittleEndian.I64.set(bytes, position, value);
  }

  /** Starts a table whose fields have slots from 0 to {@code slots - 1}. */
  public void startTable(int slots) {
    if (slots < 0 || slots > MAX_U16 / Short.BYTES - VTABLE_HEADER_ENTRIES) {
      throw new IllegalArgumentException("a table cannot have " + slots + " slots");
    }
    move(State.IDLE, State.IN_TABLE);
    slotOffsets = new int[slots];
    tableStart = size;
  }

  /** Adds a boolean field, unless it equals its default. */
  public void addBool(int slot, boolean value, boolean defaultValue) {
    addU8(slot, value ? 1 : 0, defaultValue ? 1 : 0);
  }

  /** Adds an 8-bit field, unless it equals its default. */
  public void addU8(int slot, int value, int defaultValue) {
    requireSlot(slot);
    if (value != defaultValue) {
      prependU8(value);
      slotOffsets[slot] = size;
    }
  }

  /** Adds a 16-bit field, unless it equals its default. */
  public void addI16(int slot, int value, int defaultValue) {
    requireSlot(slot);
    if (value != defaultValue) {
      prependI16(value);
      slotOffsets[slot] = size;
    }
  }

  /** Adds a 32-bit field, unless it equals its default. */
  public void addI32(int slot, int value, int defaultValue) {
    requireSlot(slot);
    if (value != defaultValue) {
      prependI32(value);
      slotOffsets[slot] = size;
    }
  }

  /** Adds a 64-bit field, unless it equals its default. */
  public void addI64(int slot, long value, long defaultValue) {
    requireSlot(slot);
    if (value != defaultValue) {
      prependI64(value);
      slotOffsets[slot] = size;
    }
  }

  /** Adds a reference to a table, vector or string, unless {@code offset} is 0. */
  public void addOffset(int slot, int offset) {
    requireSlot(slot);
    if (offset != 0) {
      prependReference(offset);
      slotOffsets[slot] = size;
    }
  }

  /** Ends the table with a vtable of its own, cut after the last field set. Returns its offset. */
  public int endTable() {
    move(State.IN_TABLE, State.IDLE);
    prependI32(0); // becomes the distance to the vtable
    int table = size;
    if (table - tableStart > MAX_U16) {
      throw new IllegalStateException("a table cannot hold " + (table - tableStart) + " bytes");
    }
    int slots = slotOffsets.length;
    while (slots > 0 && slotOffsets[slots - 1] == 0) {
      slots--;
    }
    for (int slot = slots - 1; slot >= 0; slot--) {
      prependI16(slotOffsets[slot] == 0 ? 0 : table - slotOffsets[slot]);
    }
    prependI16(table - tableStart);
    prependI16((VTABLE_HEADER_ENTRIES + slots) * Short.BYTES);
    LittleEndian.I32.set(bytes, bytes.length - table, size - table);
    return table;
  }

  /** Writes a string as its length, its UTF-8 and a NUL. Returns its offset. */
  public int createString(String text) {
    return createString(text.getBytes(UTF_8));
  }

  /** Writes a string whose bytes need not be UTF-8. Returns its offset. */
  public int createString(byte[] text) {
    require(State.IDLE);
    align(Integer.BYTES, text.length + 1L);
    int position = claim(text.length + 1L);
    System.arraycopy(text, 0, bytes, position, text.length);
    prependI32(text.length);
    return size;
  }

  /** Starts a vector. Prepend its elements next, last first. */
  public void startVector(int elementSize, int count, int alignment) {
    if (elementSize <= 0 || count < 0 || alignment <= 0 || Integer.bitCount(alignment) != 1) {
      throw new IllegalArgumentException(
          "no vector has "
              + count
              + " elements of "
              + elementSize
              + " bytes, aligned to "
              + alignment);
    }
    move(State.IDLE, State.IN_VECTOR);
    long length = (long) elementSize * count;
    align(Math.max(alignment, Integer.BYTES), length);
    reserve(length);
    vectorCount = count;
    vectorEnd = size + (int) length;
  }

  /** Ends the vector. Returns its offset. */
  public int endVector() {
    move(State.IN_VECTOR, State.IDLE);
    if (size != vectorEnd) {
      throw new IllegalStateException(
          "the vector should end at offset " + vectorEnd + ", not " + size);
    }
    prependI32(vectorCount);
    return size;
  }

  /** Writes a vector of references, given first to last. Returns its offset. */
  public int createOffsetVector(int... offsets) {
    startVector(Integer.BYTES, offsets.length, Integer.BYTES);
    for (int i = offsets.length - 1; i >= 0; i--) {
      prependReference(offsets[i]);
    }
    return endVector();
  }

  /** Makes a table the root, and returns the finished message. */
  public byte[] finish(int root) {
    require(State.IDLE);
    align(Math.max(widestAlignment, Integer.BYTES), Integer.BYTES);
    prependReference(root);
    state = State.FINISHED;
    return Arrays.copyOfRange(bytes, bytes.length - size, bytes.length);
  }

  private void prependReference(int offset) {
    if (offset <= 0 || offset > size) {
      throw new IllegalArgumentException("nothing was written at offset " + offset);
    }
    align(Integer.BYTES, Integer.BYTES);
    prependI32(size + Integer.BYTES - offset);
  }

  private int claimAligned(int width) {
    requireUnfinished();
    align(width, width);
    return claim(width);
  }

  /** Pads so that the buffer is aligned once {@code upcoming} more bytes are written. */
  private void align(int alignment, long upcoming) {
    widestAlignment = Math.max(widestAlignment, alignment);
    claim(-(size + upcoming) & (alignment - 1));
  }

  /** Takes zeroed bytes from the front. The array may be replaced. Returns their position. */
  private int claim(long count) {
    reserve(count);
    size += (int) count;
    return bytes.length - size;
  }

  private void reserve(long count) {
    long needed = size + count;
    if (needed <= bytes.length) {
      return;
    }
    if (needed > MAX_CAPACITY) {
      throw new IllegalStateException("a FlatBuffer cannot hold " + needed + " bytes");
    }
    byte[] grown = new byte[(int) Math.min(MAX_CAPACITY, Math.max(needed, 2L * bytes.length))];
    System.arraycopy(bytes, bytes.length - size, grown, grown.length - size, size);
    bytes = grown;
  }

  private void requireSlot(int slot) {
    require(State.IN_TABLE);
    Objects.checkIndex(slot, slotOffsets.length);
  }

  private void move(State from, State to) {
    require(from);
    state = to;
  }

  private void require(State expected) {
    requireUnfinished();
    if (state != expected) {
      throw new IllegalStateException(
          "this call needs the builder " + expected + ", but it is " + state);
    }
  }

  private void requireUnfinished() {
    if (state == State.FINISHED) {
      throw new IllegalStateException("the message is finished: use a new builder");
    }
  }
}
