package io.arrowflux.protobuf;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Writes the fields of one protobuf message. A zero and empty bytes are left out, as proto3 does,
 * and so is null. Empty text and empty messages are written, since their presence may count.
 */
public final class ProtoWriter {
  private static final int LONGEST_VARINT = 10;

  private byte[] bytes;
  private int size;

  public ProtoWriter() {
    this(0, 64);
  }

  /** Leaves room in front of the message, for its framing. */
  public ProtoWriter(int prefixBytes, int expectedBytes) {
    bytes = new byte[prefixBytes + expectedBytes];
    size = prefixBytes;
  }

  public ProtoWriter number(int field, long value) {
    return value == 0 ? this : tag(field, ProtoReader.VARINT).varint(value);
  }

  /** Writes a zero too, for a field whose presence counts. */
  public ProtoWriter presentNumber(int field, long value) {
    return tag(field, ProtoReader.VARINT).varint(value);
  }

  public ProtoWriter flag(int field, boolean value) {
    return number(field, value ? 1 : 0);
  }

  public ProtoWriter doubleValue(int field, @Nullable Double value) {
    if (value == null) {
      return this;
    }
    ByteBuffer bits = ByteBuffer.allocate(Double.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    return tag(field, ProtoReader.FIXED64).raw(bits.putDouble(0, value));
  }

  public ProtoWriter bytes(int field, ByteBuffer value) {
    return value.hasRemaining() ? message(field, value) : this;
  }

  public ProtoWriter text(int field, @Nullable String value) {
    return value == null
        ? this
        : message(field, ByteBuffer.wrap(value.getBytes(StandardCharsets.UTF_8)));
  }

  public ProtoWriter message(int field, @Nullable ByteBuffer value) {
    return value == null ? this : announce(field, value.remaining()).raw(value);
  }

  /** Begins a field whose bytes follow, by {@link #raw} or from elsewhere. */
  public ProtoWriter announce(int field, long length) {
    return tag(field, ProtoReader.BYTES).varint(length);
  }

  /** Does not move the buffer's position. */
  public ProtoWriter raw(ByteBuffer value) {
    int length = value.remaining();
    makeRoom(length);
    value.get(value.position(), bytes, size, length);
    size += length;
    return this;
  }

  /** A view of what was written. */
  public ByteBuffer toByteBuffer() {
    return ByteBuffer.wrap(bytes, 0, size);
  }

  private ProtoWriter tag(int field, int wireType) {
    return varint((long) field << 3 | wireType);
  }

  private ProtoWriter varint(long value) {
    makeRoom(LONGEST_VARINT);
    long rest = value;
    for (; rest >>> 7 != 0; rest >>>= 7) {
      bytes[size++] = (byte) (rest | 0x80);
    }
    bytes[size++] = (byte) rest;
    return this;
  }

  private void makeRoom(int count) {
    if (count > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, count), 2 * bytes.length));
    }
  }
}
