package io.arrowflux.protobuf;

import io.arrowflux.error.ArrowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * Steps through the fields of one protobuf message, in the order of the input. Fields that the
 * caller does not read are skipped, and any fault is an {@link ArrowException}.
 *
 * <pre>{@code
 * while (in.next()) {
 *   if (in.isBytes(TYPE)) {
 *     type = in.text();
 *   }
 * }
 * }</pre>
 *
 * <p>As in protobuf's own runtimes, a known number with another wire type is an unknown field.
 */
public final class ProtoReader {
  static final int VARINT = 0;
  static final int FIXED64 = 1;
  static final int BYTES = 2;
  private static final int GROUP_START = 3;
  private static final int GROUP_END = 4;
  static final int FIXED32 = 5;
  private static final int DEEPEST_GROUP = 100;

  private final ByteBuffer input;
  private int position;
  private int field;
  private int wireType;
  private long number;
  private int start;

  /** Neither copies the message nor moves its position. */
  public ProtoReader(ByteBuffer message) {
    input = message;
    position = message.position();
  }

  /** Moves to the next field, and returns whether there is one. */
  public boolean next() {
    if (position == input.limit()) {
      return false;
    }
    readField(0);
    if (wireType == GROUP_END) {
      throw malformed("group " + field + " ends without having begun");
    }
    return true;
  }

  public int field() {
    return field;
  }

  public boolean isNumber(int wanted) {
    return field == wanted && wireType == VARINT;
  }

  public boolean isDouble(int wanted) {
    return field == wanted && wireType == FIXED64;
  }

  /**
   * Whether the current field has this number and is length-delimited: bytes, text or a nested
   * message.
   */
  public boolean isBytes(int wanted) {
    return field == wanted && wireType == BYTES;
  }

  public long number() {
    return number;
  }

  public double doubleValue() {
    return bytes().order(ByteOrder.LITTLE_ENDIAN).getDouble();
  }

  /** A view of the input. */
  public ByteBuffer bytes() {
    return input.slice(start, position - start);
  }

  /** The numbers of a repeated field that came as bytes. */
  public List<Long> packedNumbers() {
    var packed = new ProtoReader(bytes());
    List<Long> numbers = new ArrayList<>();
    while (packed.position < packed.input.limit()) {
      numbers.add(packed.varint());
    }
    return numbers;
  }

  public String text() {
    try {
      return StandardCharsets.UTF_8.newDecoder().decode(bytes()).toString();
    } catch (CharacterCodingException e) {
      throw malformed("field " + field + " is not UTF-8");
    }
  }

  private void readField(int depth) {
    long tag = varint();
    field = fieldOf(tag);
    wireType = (int) (tag & 7);
    switch (wireType) {
      case VARINT -> number = varint();
      case FIXED64 -> take(Long.BYTES);
      case FIXED32 -> take(Integer.BYTES);
      case BYTES -> take(varint());
      case GROUP_START -> skipGroup(depth + 1);
      case GROUP_END -> {}
      default -> throw malformed("field " + field + " has the unknown wire type " + wireType);
    }
  }

  private void skipGroup(int depth) {
    if (depth > DEEPEST_GROUP) {
      throw malformed("groups are nested more than " + DEEPEST_GROUP + " deep");
    }
    int group = field;
    do {
      readField(depth);
    } while (wireType != GROUP_END);
    if (field != group) {
      throw malformed("group " + group + " ends as group " + field);
    }
    wireType = GROUP_START;
  }

  private void take(long length) {
    start = position;
    position += checkedLength(field, length, input.limit() - position);
  }

  static int fieldOf(long tag) {
    if (tag >>> 3 == 0 || tag >>> 32 != 0) {
      throw malformed((tag >>> 3) + " is not a field number");
    }
    return (int) (tag >>> 3);
  }

  static int checkedLength(int field, long length, int left) {
    if (length < 0 || length > left) {
      throw malformed(
          "field %d has %s bytes, but %d are left"
              .formatted(field, Long.toUnsignedString(length), left));
    }
    return (int) length;
  }

  private long varint() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      if (position == input.limit()) {
        throw malformed("it ends where a number is due");
      }
      byte part = input.get(position++);
      value |= (part & 0x7FL) << shift;
      if (part >= 0) {
        return value;
      }
    }
    throw malformed("a number has more than 10 bytes");
  }

  static ArrowException malformed(String fault) {
    return ArrowException.Kind.MALFORMED.because("in a protobuf message, %s", fault);
  }
}
