package io.arrowflux.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.arrowflux.error.ArrowException;
import io.arrowflux.testing.Faults;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Seeded;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BuffersTest {
  /** The bytes at which UTF-8's rules change. */
  private static final int[] EDGES = {
    0, 0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc1, 0xc2, 0xdf, 0xe0, 0xed, 0xef, 0xf0, 0xf4,
    0xf5
  };

  @ParameterizedTest
  @CsvSource({"0, 0", "1, 64", "64, 64", "65, 128", "1000, 1024"})
  void aFinishedBufferHasItsLengthRoundedUpTo64(int length, int capacity) {
    var builder = new BytesBuilder();
    IntStream.range(0, length).forEach(builder::appendByte);

    assertThat(builder.build(Finish.TRIM).length()).isEqualTo(length);
    assertThat(builder.capacity()).isEqualTo(capacity);
  }

  @Test
  void aTextIsAppendedWholeIfItIsAsciiAndOtherwiseLeavesNoTrace() {
    var builder = new BytesBuilder();
    var expected = new StringBuilder();
    for (int length = 1; length <= 12; length++) {
      String text = "abcdefghijk\u007f".substring(12 - length);
      for (int at = 0; at < length; at++) {
        for (String other : List.of("\u0080", "é", "Ā")) {
          assertThat(builder.appendAscii(text.substring(0, at) + other + text.substring(at + 1)))
              .isFalse();
        }
        assertThat(builder.appendAscii(text)).isTrue();
        builder.appendZeros(1);
        expected.append(text).append('\0');
      }
    }

    assertThat(builder.snapshot().toArray())
        .isEqualTo(expected.toString().getBytes(StandardCharsets.US_ASCII));
  }

  @Test
  void growthPastTheLargestArrayIsALimitError() {
    var offsets = new OffsetsBuilder(Integer.BYTES);
    offsets.append(Integer.MAX_VALUE);

    Faults.assertOverLimit(() -> offsets.append(1), "smaller batches");
    Faults.assertOverLimit(() -> new BytesBuilder().reserve(Integer.MAX_VALUE), "smaller batches");
  }

  @Seeded
  void bitmapsAgreeWithBitSetsAtAnyOffset(long seed) {
    Random random = Sample.random(seed);
    byte[] bytes = new byte[40];
    random.nextBytes(bytes);
    int from = random.nextInt(100);
    int count = random.nextInt(200);
    int lead = random.nextInt(20);
    BitSet expected = BitSet.valueOf(bytes).get(from, from + count);
    Bitmap slice = new Bitmap(Bytes.of(bytes)).from(from);
    var copy = new BitmapBuilder();
    copy.appendSet(lead);
    copy.append(slice, 0, count);

    assertThat(slice.countSet(count)).isEqualTo(expected.cardinality());
    assertThat(BitSet.valueOf(slice.toBytes(count).toArray())).isEqualTo(expected);
    assertThat(BitSet.valueOf(copy.build(Finish.TRIM).from(lead).toBytes(count).toArray()))
        .isEqualTo(expected);
  }

  @Seeded
  void offsetsAreRefusedExactlyIfTheyFallOrLeaveTheirRange(long seed) {
    Random random = Sample.random(seed);
    long[] values = random.longs(1 + random.nextInt(8), 0, 100).sorted().toArray();
    values[random.nextInt(values.length)] +=
        Sample.pick(random, List.of(0L, 0L, -30L, 30L, 1L << 30, -(1L << 31)));
    boolean sound =
        Arrays.equals(
            values,
            LongStream.of(values).filter(value -> value >= 0 && value <= 100).sorted().toArray());

    for (int width : new int[] {Integer.BYTES, Long.BYTES}) {
      var bytes = new BytesBuilder();
      LongStream.of(values).forEach(value -> bytes.appendNumber(value, width));
      Throwable fault =
          catchThrowable(
              () -> new Offsets(bytes.snapshot(), width).check(values.length - 1, 100, "bytes"));

      assertThat(fault)
          .matches(thrown -> sound ? thrown == null : thrown instanceof ArrowException);
    }
  }

  @Seeded
  void utf8ChecksAgreeWithTheJdk(long seed) {
    Random random = Sample.random(seed);
    var text = new BytesBuilder();
    while (text.length() < 80) {
      text.append(
          Bytes.of(
              Sample.pick(random, List.of("", "a", "é", "矢", "🏹"))
                  .getBytes(StandardCharsets.UTF_8)));
      random
          .ints(random.nextInt(2) * 4L, 0, EDGES.length)
          .forEach(edge -> text.appendByte(EDGES[edge]));
    }
    Bytes bytes = text.snapshot();
    var ranges = new Utf8Ranges(bytes);

    for (int from = 0; from < 72; from++) {
      for (int to = from + 1; to < from + 8; to++) {
        boolean valid =
            !StandardCharsets.UTF_8
                .newDecoder()
                .decode(bytes.slice(from, to - from).toByteBuffer(), CharBuffer.allocate(8), true)
                .isError();
        assertThat(List.of(Utf8.isValid(bytes, from, to), ranges.isValid(from, to)))
            .isEqualTo(List.of(valid, valid));
      }
    }
  }
}
