package io.arrowflux.protobuf;

import java.nio.ByteBuffer;

/**
 * Finds the length-delimited fields in a message that arrives in pieces, so that a large field can
 * be copied straight to its destination. All other fields are skipped.
 */
public final class FieldCutter {
  /** Takes the contents of fields. */
  public interface Taker {
    /** Whether it wants the field with this number. */
    boolean wants(int field);

    /**
     * Called repeatedly until it returns true, which means that it has moved the input past the
     * field.
     */
    boolean take(int field, int length, ByteBuffer input);
  }

  private enum Part {
    TAG,
    NUMBER,
    LENGTH,
    SKIPPED,
    TAKEN
  }

  private final Taker taker;
  private Part part = Part.TAG;
  private int left;
  private int field;
  private int length;
  private long varint;
  private int shift;

  public FieldCutter(Taker taker) {
    this.taker = taker;
  }

  public void begin(int messageLength) {
    left = messageLength;
  }

  /**
   * Returns whether the message has ended. Until then, it consumes all input unless the taker
   * leaves some.
   */
  public boolean cut(ByteBuffer input) {
    while (left > 0 || part != Part.TAG) {
      boolean inBytes = part == Part.TAKEN || part == Part.SKIPPED;
      if (!(inBytes ? pass(input) : readVarint(input))) {
        return false;
      }
    }
    return true;
  }

  private boolean pass(ByteBuffer input) {
    if (part == Part.SKIPPED) {
      int count = Math.min(length, input.remaining());
      input.position(input.position() + count);
      length -= count;
    }
    boolean passed = part == Part.SKIPPED ? length == 0 : taker.take(field, length, input);
    part = passed ? Part.TAG : part;
    return passed;
  }

  private boolean readVarint(ByteBuffer input) {
    for (byte next = -1; next < 0; shift += 7) {
      if (left == 0 || shift >= Long.SIZE) {
        throw ProtoReader.malformed(
            left == 0 ? "it ends where a number is due" : "a number has more than 10 bytes");
      }
      if (!input.hasRemaining()) {
        return false;
      }
      next = input.get();
      left--;
      varint |= (next & 0x7FL) << shift;
    }
    long value = varint;
    varint = 0;
    shift = 0;
    if (part == Part.TAG) {
      start(value);
    } else if (part == Part.LENGTH) {
      expect(value, value > 0 && taker.wants(field) ? Part.TAKEN : Part.SKIPPED);
    } else {
      part = Part.TAG;
    }
    return true;
  }

  private void start(long tag) {
    field = ProtoReader.fieldOf(tag);
    switch ((int) (tag & 7)) {
      case ProtoReader.VARINT -> part = Part.NUMBER;
      case ProtoReader.BYTES -> part = Part.LENGTH;
      case ProtoReader.FIXED64 -> expect(Long.BYTES, Part.SKIPPED);
      case ProtoReader.FIXED32 -> expect(Integer.BYTES, Part.SKIPPED);
      default ->
          throw ProtoReader.malformed(
              "field " + field + " has the wire type " + (tag & 7) + ", which proto3 lacks");
    }
  }

  private void expect(long bytes, Part next) {
    length = ProtoReader.checkedLength(field, bytes, left);
    left -= length;
    part = next;
  }
}
