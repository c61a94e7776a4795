package io.arrowflux.rows;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A Protocol Buffers message, as far as Kotlin's metadata needs it: integers and messages. */
final class Proto {
  private final Map<Integer, Integer> integers = new HashMap<>();
  private final Map<Integer, List<ByteBuffer>> messages = new HashMap<>();

  Proto(ByteBuffer bytes) {
    while (bytes.hasRemaining()) {
      int tag = varint(bytes);
      int field = tag >>> 3;
      switch (tag & 7) {
        case 0 -> integers.put(field, varint(bytes));
        case 1 -> bytes.getLong();
        case 2 -> messages.computeIfAbsent(field, first -> new ArrayList<>()).add(delimited(bytes));
        case 5 -> bytes.getInt();
        default -> throw new IllegalArgumentException("its Kotlin metadata is damaged");
      }
    }
  }

  /** Takes a length, and that many bytes. */
  static ByteBuffer delimited(ByteBuffer bytes) {
    int length = varint(bytes);
    ByteBuffer content = bytes.slice(bytes.position(), length);
    bytes.position(bytes.position() + length);
    return content;
  }

  int integer(int field, int otherwise) {
    return integers.getOrDefault(field, otherwise);
  }

  boolean has(int field) {
    return integers.containsKey(field) || messages.containsKey(field);
  }

  List<Proto> messages(int field) {
    return messages.getOrDefault(field, List.of()).stream()
        .map(bytes -> new Proto(bytes.duplicate()))
        .toList();
  }

  /** An empty one, if it is absent. */
  Proto message(int field) {
    return has(field) ? messages(field).get(0) : new Proto(ByteBuffer.allocate(0));
  }

  /** The low 32 bits. */
  private static int varint(ByteBuffer bytes) {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes.get();
      value |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return (int) value;
      }
    }
  }
}
