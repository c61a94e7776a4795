package io.arrowflux.ipc.format;

import io.arrowflux.flatbuf.FlatBufferBuilder;
import io.arrowflux.flatbuf.FlatReader;
import io.arrowflux.schema.Metadata;
import java.util.ArrayList;
import java.util.List;

/** Vectors of {@code KeyValue} tables. */
final class KeyValues {
  private static final int KEY = 0;
  private static final int VALUE = 1;
  private static final int SLOTS = 2;

  private KeyValues() {}

  static Metadata read(FlatReader reader, int vector, Expansion expansion) {
    List<Metadata.Entry> entries = new ArrayList<>();
    for (int i = 0, count = reader.vectorLength(vector); i < count; i++) {
      expansion.addTable();
      int pair = reader.vectorTable(vector, i);
      entries.add(
          new Metadata.Entry(
              expansion.readText(reader, pair, KEY), expansion.readText(reader, pair, VALUE)));
    }
    return Metadata.of(entries);
  }

  static int write(FlatBufferBuilder builder, Metadata metadata) {
    if (metadata.isEmpty()) {
      return 0;
    }
    return builder.createOffsetVector(
        metadata.entries().stream().mapToInt(entry -> write(builder, entry)).toArray());
  }

  private static int write(FlatBufferBuilder builder, Metadata.Entry entry) {
    int key = builder.createString(entry.keyBytes());
    int value = builder.createString(entry.valueBytes());
    builder.startTable(SLOTS);
    builder.addOffset(KEY, key);
    builder.addOffset(VALUE, value);
    return builder.endTable();
  }
}
