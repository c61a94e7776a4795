package io.arrowflux.rows.reflect;

import io.arrowflux.protobuf.ProtoReader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A message in Kotlin's metadata, whose integers and inner messages can be looked up by field. */
final class KotlinMessage {
  private final Map<Integer, Integer> integers = new HashMap<>();
  private final Map<Integer, List<ByteBuffer>> messages = new HashMap<>();

  KotlinMessage(ByteBuffer bytes) {
    for (var in = new ProtoReader(bytes); in.next(); ) {
      if (in.isNumber(in.field())) {
        integers.put(in.field(), (int) in.number());
      } else if (in.isBytes(in.field())) {
        messages.computeIfAbsent(in.field(), first -> new ArrayList<>()).add(in.bytes());
      }
    }
  }

  int integer(int field, int otherwise) {
    return integers.getOrDefault(field, otherwise);
  }

  boolean has(int field) {
    return integers.containsKey(field) || messages.containsKey(field);
  }

  List<KotlinMessage> messages(int field) {
    return messages.getOrDefault(field, List.of()).stream()
        .map(bytes -> new KotlinMessage(bytes.duplicate()))
        .toList();
  }

  /** The nested message in a field, or an empty message if the field is absent. */
  KotlinMessage message(int field) {
    return has(field) ? messages(field).get(0) : new KotlinMessage(ByteBuffer.allocate(0));
  }
}
