package io.arrowflux.flatbuf;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.flatbuffers.Table;
import io.arrowflux.handmade.Wire;
import io.arrowflux.testing.Chunker;
import io.arrowflux.testing.Sample;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Random trees of tables go from our builder to flatbuffers-java's reader, and the reverse. */
class FlatBuffersJavaTest {
  private static final int SLOTS = 9;
  private static final int DEFAULT = 5;

  /** One component for each slot. Its name's bytes need not be UTF-8. */
  private record Tree(
      boolean flag,
      int u8,
      int i16,
      int i32,
      long i64,
      String text,
      String nameHex,
      List<Long> numbers,
      List<Tree> children) {
    static Tree random(Random random, int depth) {
      Supplier<Long> number = () -> random.nextInt(3) == 0 ? DEFAULT : random.nextLong();
      byte[] name = new byte[random.nextInt(9)];
      random.nextBytes(name);
      return new Tree(
          random.nextBoolean(),
          number.get().intValue() & 0xff,
          number.get().shortValue(),
          number.get().intValue(),
          number.get(),
          "é😀a".repeat(random.nextInt(3)),
          HexFormat.of().formatHex(name),
          random.longs(random.nextInt(4)).boxed().toList(),
          Stream.generate(() -> random(random, depth - 1)).limit(random.nextInt(depth)).toList());
    }

    byte[] name() {
      return HexFormat.of().parseHex(nameHex);
    }
  }

  @Test
  void flatBuffersJavaReadsWhatWeBuild() {
    for (int seed = 0; seed < 200; seed++) {
      Tree tree = Tree.random(Sample.random(seed), 5);
      var builder = new FlatBufferBuilder();
      ByteBuffer message = Wire.view(builder.finish(write(builder, tree)));

      assertThat(new TheirTable(message, message.getInt(0)).read()).isEqualTo(tree);
    }
  }

  @Test
  void weReadWhatFlatBuffersJavaBuildsWithItsSharedVtables() {
    for (int seed = 0; seed < 200; seed++) {
      Tree tree = Tree.random(Sample.random(seed), 5);
      var builder = new com.google.flatbuffers.FlatBufferBuilder();
      builder.finish(writeTheirs(builder, tree));
      var reader = new FlatReader(builder.sizedByteArray());

      assertThat(read(reader, reader.root())).isEqualTo(tree);
    }
  }

  private static int write(FlatBufferBuilder builder, Tree tree) {
    int children =
        builder.createOffsetVector(
            tree.children.stream().mapToInt(c -> write(builder, c)).toArray());
    int name = builder.createString(tree.name());
    builder.startVector(Long.BYTES, tree.numbers.size(), Long.BYTES);
    for (int i = tree.numbers.size() - 1; i >= 0; i--) {
      builder.prependI64(tree.numbers.get(i));
    }
    int numbers = builder.endVector();
    int text = builder.createString(tree.text);
    builder.startTable(SLOTS);
    builder.addBool(0, tree.flag, true);
    builder.addI64(4, tree.i64, DEFAULT);
    builder.addU8(1, tree.u8, DEFAULT);
    builder.addI16(2, tree.i16, DEFAULT);
    builder.addI32(3, tree.i32, DEFAULT);
    builder.addOffset(5, text);
    builder.addOffset(6, name);
    builder.addOffset(7, numbers);
    builder.addOffset(8, children);
    return builder.endTable();
  }

  private static int writeTheirs(com.google.flatbuffers.FlatBufferBuilder theirs, Tree tree) {
    int[] tables = tree.children.stream().mapToInt(child -> writeTheirs(theirs, child)).toArray();
    int children = tables.length == 0 ? 0 : theirs.createVectorOfTables(tables);
    theirs.startVector(Long.BYTES, tree.numbers.size(), Long.BYTES);
    for (int left = tree.numbers.size(); left > 0; left--) {
      theirs.addLong(tree.numbers.get(left - 1));
    }
    int numbers = theirs.endVector();
    int name = theirs.createString(ByteBuffer.wrap(tree.name()));
    int text = tree.text.isEmpty() ? 0 : theirs.createString(tree.text);
    theirs.startTable(SLOTS);
    theirs.addOffset(8, children, 0);
    theirs.addOffset(7, numbers, 0);
    theirs.addOffset(6, name, 0);
    theirs.addOffset(5, text, 0);
    theirs.addLong(4, tree.i64, DEFAULT);
    theirs.addInt(3, tree.i32, DEFAULT);
    theirs.addShort(2, (short) tree.i16, DEFAULT);
    theirs.addByte(1, (byte) tree.u8, DEFAULT);
    theirs.addBoolean(0, tree.flag, true);
    return theirs.endTable();
  }

  private static Tree read(FlatReader reader, int table) {
    int numbers = reader.getRef(table, 7);
    int children = reader.getRef(table, 8);
    return new Tree(
        reader.getBool(table, 0, true),
        reader.getU8(table, 1, DEFAULT),
        reader.getI16(table, 2, DEFAULT),
        reader.getI32(table, 3, DEFAULT),
        reader.getI64(table, 4, DEFAULT),
        reader.getString(table, 5),
        HexFormat.of().formatHex(reader.getStringBytes(table, 6)),
        list(reader.vectorLength(numbers), i -> reader.i64(reader.vectorStruct(numbers, i, 8))),
        list(reader.vectorLength(children), i -> read(reader, reader.vectorTable(children, i))));
  }

  private static <T> List<T> list(int length, IntFunction<T> element) {
    return IntStream.range(0, length).mapToObj(element).toList();
  }

  /** Reads as generated code does, and checks alignment as Arrow C++ does. */
  private static final class TheirTable extends Table {
    TheirTable(ByteBuffer message, int position) {
      __reset(position, message);
    }

    Tree read() {
      int numbers = aligned(__vector(field(7)), Long.BYTES);
      return new Tree(
          field(0) == 0 || bb.get(at(0, 1)) != 0,
          field(1) == 0 ? DEFAULT : Byte.toUnsignedInt(bb.get(at(1, 1))),
          field(2) == 0 ? DEFAULT : bb.getShort(at(2, 2)),
          field(3) == 0 ? DEFAULT : bb.getInt(at(3, 4)),
          field(4) == 0 ? DEFAULT : bb.getLong(at(4, 8)),
          __string(at(5, 4)),
          HexFormat.of().formatHex(Chunker.bytesOf(__vector_as_bytebuffer(4 + 2 * 6, 1))),
          list(__vector_len(field(7)), i -> bb.getLong(numbers + 8 * i)),
          list(
              __vector_len(field(8)),
              i -> new TheirTable(bb, __indirect(__vector(field(8)) + 4 * i)).read()));
    }

    private int field(int slot) {
      return __offset(4 + 2 * slot);
    }

    private int at(int slot, int width) {
      return aligned(bb_pos + field(slot), width);
    }

    private static int aligned(int position, int width) {
      assertThat(position % width).isZero();
      return position;
    }
  }
}
