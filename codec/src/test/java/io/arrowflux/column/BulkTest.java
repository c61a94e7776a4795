package io.arrowflux.column;

import static io.arrowflux.testing.Faults.assertMismatch;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.Lease;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.Plain;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Seeded;
import io.arrowflux.testing.Streams;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Reading and building many rows at once gives what row by row does. */
class BulkTest {
  private static final DataType EMBEDDING =
      new DataType.FixedSizeList(Field.nullable("item", DataType.FLOAT32), 2);

  private Random random;

  @Seeded
  void arraysHoldWhatTheGettersGive(long seed) {
    random = Sample.random(seed);
    Column longs = column(DataType.INT64, DataType.UINT32, DataType.INT8, DataType.DATE64);
    Column ints = column(DataType.INT32, DataType.UINT16, DataType.DATE32);
    Column doubles = column(DataType.FLOAT64, DataType.FLOAT32);
    Column floats = column(DataType.FLOAT32, DataType.FLOAT16);
    Column flags = column(DataType.BOOL);

    assertThat(longs.toLongArray()).containsExactly(each(longs, longs::getLong, 0L, Long[]::new));
    assertThat(ints.toIntArray()).containsExactly(each(ints, ints::getInt, 0, Integer[]::new));
    assertThat(doubles.toDoubleArray())
        .containsExactly(each(doubles, doubles::getDouble, 0.0, Double[]::new));
    assertThat(floats.toFloatArray())
        .containsExactly(each(floats, row -> (float) floats.getDouble(row), 0f, Float[]::new));
    assertThat(flags.toBooleanArray())
        .containsExactly(each(flags, flags::getBoolean, false, Boolean[]::new));

    int from = random.nextInt(longs.length());
    int count = random.nextInt(longs.length() - from);
    long[] target = new long[count + 4];
    Arrays.fill(target, -1);
    longs.copyTo(from, target, 3, count);
    assertThat(target).startsWith(-1, -1, -1).endsWith(-1);
    assertThat(Arrays.copyOfRange(target, 3, 3 + count))
        .isEqualTo(Arrays.copyOfRange(longs.toLongArray(), from, from + count));
  }

  @Seeded
  void bytesAreThoseOfGetBytes(long seed) {
    random = Sample.random(seed);
    Column column =
        column(
            DataType.UTF8,
            DataType.LARGE_UTF8,
            DataType.BINARY_VIEW,
            new DataType.FixedSizeBinary(3));
    ColumnBuilder rebuilt = ColumnBuilder.of(column.type());
    byte[] target = new byte[100];

    for (int row = 0; row < column.length(); row++) {
      byte[] expected = column.getBytes(row);
      int count = column.copyBytes(row, target, 2);
      assertThat(count).isEqualTo(column.byteLength(row));
      if (expected == null) {
        assertThat(count).isZero();
        assertThat(column.getByteBuffer(row)).isNull();
        rebuilt.appendNull();
      } else {
        assertThat(column.getByteBuffer(row)).isEqualTo(ByteBuffer.wrap(expected));
        rebuilt.appendBytes(target, 2, count);
      }
    }
    assertThat(rebuilt.build()).isEqualTo(column);
  }

  @Seeded
  void validityIsThatOfIsNullForEveryType(long seed) {
    random = Sample.random(seed);
    for (RecordBatch batch : Sample.of(seed).batches()) {
      for (Column column : batch.columns()) {
        var expected = new BitSet();
        IntStream.range(0, column.length())
            .filter(row -> !column.isNull(row))
            .forEach(expected::set);

        assertThat(BitSet.valueOf(column.validityBuffer())).isEqualTo(expected);
        assertThat(column.toValidityArray())
            .containsExactly(each(column, row -> true, false, Boolean[]::new));
      }
    }
  }

  @Seeded
  void withValidityAddsNulls(long seed) {
    random = Sample.random(seed);
    Column column = column(DataType.INT64, DataType.UTF8_VIEW, DataType.BOOL, EMBEDDING);
    boolean[] valid = new boolean[column.length()];
    List<Object> expected = Arrays.asList(Plain.values(column).toArray());
    for (int row = 0; row < valid.length; row++) {
      valid[row] = random.nextBoolean();
      expected.set(row, valid[row] ? expected.get(row) : null);
    }
    RecordBatch masked = Streams.batchOf(column.withValidity(valid));

    assertThat(Plain.values(Streams.decode(Streams.encode(masked)).get(0).column(0)))
        .isEqualTo(expected);
  }

  @Seeded
  void appendStringIsAppend(long seed) {
    random = Sample.random(seed);
    Column column = column(DataType.UTF8, DataType.LARGE_UTF8, DataType.UTF8_VIEW);
    ColumnBuilder rebuilt = ColumnBuilder.of(column.type()).reserve(random.nextInt(300));
    IntStream.range(0, column.length()).mapToObj(column::getString).forEach(rebuilt::appendString);

    assertThat(rebuilt.build()).isEqualTo(column);
  }

  @Test
  void whatLiesUnderANullReadsAsZero() {
    Column column = Column.ofLongs(5, 6, 7).withValidity(new boolean[] {true, false, true});

    assertThat(column.slice(1, 2).toLongArray()).containsExactly(0, 7);
  }

  @Test
  void viewsStartAtASlicesFirstRowAndAreReadOnly() {
    ByteBuffer values = Column.ofInts(1, 2, 3, 4).slice(1, 2).valuesBuffer();

    assertThat(values.isReadOnly()).isTrue();
    assertThat(values.asIntBuffer()).isEqualTo(IntBuffer.wrap(new int[] {2, 3}));
    assertThat(Column.ofBooleans(true, false, true, true).slice(1, 2).valuesBuffer().get())
        .isEqualTo((byte) 0b10);
    assertMismatch(() -> Column.of(DataType.UTF8, "a").valuesBuffer(), "utf8", "one buffer");
  }

  @Test
  void aListsRowIsAnArrayBothWays() {
    Column embeddings =
        Column.of(EMBEDDING, new float[] {1, 2}, null, new float[] {3, 4}).slice(1, 2);
    DataType encodedLists = DataType.dictionaryOf(DataType.INT8, DataType.listOf(DataType.INT16));

    assertThat(embeddings.getFloats(0)).isNull();
    assertThat(embeddings.getFloats(1)).containsExactly(3, 4);
    assertThat(embeddings.getDoubles(1)).containsExactly(3, 4);
    assertThat(Column.of(encodedLists, new long[] {1}, new int[] {2, 3}).getInts(1))
        .containsExactly(2, 3);
    assertThat(Column.of(encodedLists, List.of()).getLongs(0)).isEmpty();
    assertMismatch(
        () -> Column.of(EMBEDDING, Arrays.asList(1f, null)).getFloats(0), "null element");
    assertMismatch(() -> Column.ofFloats(1).getFloats(0), "a list");
  }

  @Test
  void columnsCopyTheirArrays() {
    double[] values = {1, 2};
    Column column = Column.ofDoubles(values);
    values[0] = 9;

    assertThat(column).isEqualTo(Column.of(DataType.FLOAT64, 1.0, 2.0));
    assertThat(
            ColumnBuilder.of(DataType.INT64)
                .appendNulls(2)
                .appendLongs(new long[] {1, 2, 3}, 1, 2)
                .appendNull()
                .build()
                .asList())
        .containsExactly(null, null, 2L, 3L, null);
  }

  @Test
  void bulkAccessKeepsTheChecks() {
    assertMismatch(() -> Column.ofLongs(1L << 40).toIntArray(), "does not fit");
    assertMismatch(
        () -> Column.of(DataType.UINT64, BigInteger.TWO.pow(63)).toLongArray(), "does not fit");
    assertMismatch(() -> Column.ofDoubles(0.1).toFloatArray(), "float64");
    assertMismatch(() -> Column.ofLongs(1).byteLength(0), "int64");
    assertMismatch(() -> ColumnBuilder.of(DataType.UINT32).appendInts(new int[] {-1}, 0, 1), "-1");
    assertMismatch(
        () -> ColumnBuilder.of(DataType.DATE64).appendLongs(new long[] {1}, 0, 1), "date");
    assertMismatch(
        () -> ColumnBuilder.of(DataType.UTF8).appendBytes("é".getBytes(UTF_8), 0, 1), "not UTF-8");
    assertMismatch(() -> ColumnBuilder.of(DataType.BINARY).appendString("a"), "String");
    assertThatThrownBy(() -> Column.ofLongs(1, 2, 3).slice(0, 2).copyTo(1, new long[9], 0, 2))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }

  /** A slice with nulls, of one of the types: plain or encoded, in any kind of memory. */
  private Column column(DataType... types) {
    DataType values = Sample.pick(random, List.of(types));
    DataType type =
        Sample.pick(
            random,
            List.of(
                values,
                values,
                DataType.dictionaryOf(DataType.INT16, values),
                DataType.runsOf(DataType.INT32, values)));
    Column column =
        Sample.of(random.nextLong(), Schema.of(Field.nullable("c", type)), 210)
            .batches()
            .get(0)
            .column(0);
    Column moved =
        switch (random.nextInt(3)) {
          case 0 -> Moved.to(Moved::direct, column);
          case 1 -> Moved.to(array -> Bytes.leased(array, 0, array.length, new Lease()), column);
          default -> column;
        };
    return moved.slice(random.nextInt(10), 1 + random.nextInt(200));
  }

  private static <T> T[] each(
      Column column, IntFunction<T> getter, T forNull, IntFunction<T[]> array) {
    return IntStream.range(0, column.length())
        .mapToObj(row -> column.isNull(row) ? forNull : getter.apply(row))
        .toArray(array);
  }
}
