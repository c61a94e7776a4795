package io.arrowflux.flatbuf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HexFormat;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FlatBufferBuilderTest {
  private final FlatBufferBuilder builder = new FlatBufferBuilder();

  @Test
  void prependsBackToFrontWithEachScalarAligned() {
    builder.prependU8(0xfe);
    builder.prependI16(0x0102);
    builder.prependBool(true);
    builder.prependI32(0x03040506);
    builder.prependI64(-2);

    assertThat(builder.offset()).isEqualTo(24);
    assertThat(finishedHex(builder.offset()))
        .endsWith("feffffffffffffff" + "00000000" + "06050403" + "00000001" + "020100fe");
  }

  @Test
  void omitsFieldsThatEqualTheirDefaults() {
    builder.startTable(6);
    builder.addBool(0, true, true);
    builder.addU8(1, 200, 200);
    builder.addI16(2, -3, -3);
    builder.addI32(3, 128, 128);
    builder.addI64(4, Long.MIN_VALUE, Long.MIN_VALUE);
    builder.addOffset(5, 0);

    assertThat(finishedHex(builder.endTable())).isEqualTo("08000000" + "04000400" + "04000000");
  }

  @Test
  void trimsTheVtableToTheLastFieldSet() {
    builder.startTable(50);
    builder.addI32(1, 0, 7);

    assertThat(finishedHex(builder.endTable()))
        .isEqualTo("0c000000" + "0800080000000400" + "08000000" + "00000000");
  }

  @Test
  void givesEqualTablesAVtableEach() {
    builder.startTable(0);
    builder.endTable();
    builder.startTable(0);

    assertThat(finishedHex(builder.endTable()))
        .isEqualTo("08000000" + "0400040004000000".repeat(2));
  }

  @ParameterizedTest
  @CsvSource({"'', 0000000000000000", "abc, 0300000061626300", "éé, 04000000c3a9c3a900000000"})
  void writesAStringAsLengthUtf8AndNul(String text, String hex) {
    assertThat(finishedHex(builder.createString(text))).isEqualTo("04000000" + hex);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 8, 16, 64})
  void startsAVectorsElementsAtItsAlignment(int alignment) {
    builder.createString("x");
    builder.startVector(1, 3, alignment);
    IntStream.of(3, 2, 1).forEach(builder::prependU8);
    var reader = new FlatReader(builder.finish(builder.endVector()));

    int first = reader.vectorStruct(reader.root(), 0, 1);
    assertThat(first % alignment).isZero();
    assertThat(reader.vectorLength(reader.root())).isEqualTo(3);
    assertThat(reader.u8(first)).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 7, 1024, 100_000})
  void writesTheSameBytesWhateverSizeItGrowsFrom(int capacity) {
    assertThat(manyStrings(new FlatBufferBuilder(capacity))).isEqualTo(manyStrings(builder));
  }

  @Test
  void servesOneMessage() {
    int text = builder.createString("x");
    builder.finish(text);

    assertEachThrows(
        IllegalStateException.class,
        builder::offset,
        () -> builder.prependU8(1),
        () -> builder.prependBool(true),
        () -> builder.prependI16(1),
        () -> builder.prependI32(1),
        () -> builder.prependI64(1),
        () -> builder.startTable(1),
        () -> builder.addI32(0, 0, 0),
        () -> builder.addOffset(0, 0),
        builder::endTable,
        () -> builder.createString("y"),
        () -> builder.startVector(1, 1, 1),
        builder::endVector,
        () -> builder.createOffsetVector(text),
        () -> builder.finish(text));
  }

  @Test
  void refusesToNestOneObjectInAnother() {
    int text = builder.createString("x");
    builder.startTable(1);

    assertEachThrows(
        IllegalStateException.class,
        () -> builder.startTable(1),
        () -> builder.createString("y"),
        () -> builder.startVector(1, 1, 1),
        builder::endVector,
        () -> builder.finish(text));
  }

  @Test
  void refusesAVectorWithOtherElementsThanAnnounced() {
    builder.startVector(4, 2, 4);
    builder.prependI32(1);

    assertThatIllegalStateException().isThrownBy(builder::endVector);
  }

  @Test
  void refusesImpossibleArguments() {
    assertEachThrows(
        IllegalArgumentException.class,
        () -> new FlatBufferBuilder(-1),
        () -> builder.startTable(-1),
        () -> builder.startTable(40_000),
        () -> builder.startVector(4, -1, 4),
        () -> builder.startVector(4, 1, 3),
        () -> builder.finish(0),
        () -> builder.finish(400));
    builder.startTable(1);
    assertEachThrows(IndexOutOfBoundsException.class, () -> builder.addI32(1, 5, 0));
  }

  @Test
  void refusesAVectorThatNoArrayCouldHold() {
    assertThatIllegalStateException().isThrownBy(() -> builder.startVector(8, 1 << 29, 8));
  }

  private String finishedHex(int root) {
    return HexFormat.of().formatHex(builder.finish(root));
  }

  private static byte[] manyStrings(FlatBufferBuilder target) {
    int[] strings = IntStream.range(0, 500).map(i -> target.createString("n" + i)).toArray();
    return target.finish(target.createOffsetVector(strings));
  }

  private static void assertEachThrows(Class<? extends Throwable> type, Runnable... calls) {
    assertThat(calls).allSatisfy(call -> assertThatThrownBy(call::run).isInstanceOf(type));
  }
}
