package io.arrowflux.fuzz;

import io.arrowflux.flatbuf.FlatBufferBuilder;
import io.arrowflux.flatbuf.FlatReader;
import io.arrowflux.testing.Seeds;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.stream.IntStream;

/** Walks any bytes as a FlatBuffer, taking each field for every kind of thing that it could be. */
public final class FlatReaderTarget {
  private static final int SLOTS = 8;
  private static final int MOST_TABLES = 24;

  private final FlatReader reader;
  private final Queue<Integer> tables = new ArrayDeque<>();

  private FlatReaderTarget(byte[] input) {
    reader = new FlatReader(input);
  }

  public static void fuzzerTestOneInput(byte[] input) {
    new FlatReaderTarget(input).walk();
  }

  /** Writes the seeds into the given directory. */
  public static void main(String[] arguments) throws IOException {
    Seeds.write(seeds(), arguments[0]);
  }

  static List<byte[]> seeds() {
    List<byte[]> seeds = new ArrayList<>();
    for (int depth = 1; depth <= 4; depth++) {
      var builder = new FlatBufferBuilder();
      int table = 0;
      for (int level = 0; level < depth; level++) {
        int name = builder.createString("level " + level);
        int children = table == 0 ? 0 : builder.createOffsetVector(table, table);
        builder.startTable(SLOTS);
        builder.addOffset(0, name);
        builder.addOffset(1, children);
        builder.addOffset(2, table);
        builder.addI64(3, level, 0);
        builder.addU8(5, 1, 0);
        table = builder.endTable();
      }
      seeds.add(builder.finish(table));
    }
    return seeds;
  }

  private void walk() {
    Refusals.allow(() -> tables.add(reader.root()));
    for (int seen = 0; seen < MOST_TABLES && !tables.isEmpty(); seen++) {
      int table = tables.remove();
      Refusals.allow(() -> IntStream.range(0, SLOTS).forEach(slot -> readField(table, slot)));
    }
    Refusals.allow(() -> readAt(reader.i32(reader.size() - Integer.BYTES)));
  }

  private void readField(int table, int slot) {
    boolean absent = reader.field(table, slot) == 0;
    Runnable scalars =
        () -> {
          reader.getBool(table, slot, false);
          reader.getI16(table, slot, 0);
          reader.getI32(table, slot, 0);
          if (reader.getI64(table, slot, 7) != 7 && absent) {
            throw new AssertionError("an absent field must read as its default");
          }
        };
    Refusals.allow(scalars);
    Refusals.allow(
        () -> {
          int target = reader.getRef(table, slot);
          if (target != 0) {
            tables.add(target);
          }
          reader.getString(table, slot);
          int last = reader.vectorLength(target) - 1;
          if (target != 0) {
            Refusals.allow(() -> tables.add(reader.vectorTable(target, last)));
            reader.i64(reader.vectorStruct(target, last, 16) + Long.BYTES);
          }
        });
  }

  /** Callers may pass any position, not only those that the reader gave. */
  private void readAt(int position) {
    Refusals.allow(() -> reader.field(position, Integer.MAX_VALUE));
    Refusals.allow(() -> reader.vectorStruct(position, 1, Integer.MAX_VALUE));
    reader.u8(position);
    reader.u16(position);
    reader.u32(position);
    reader.i64(position);
  }
}
