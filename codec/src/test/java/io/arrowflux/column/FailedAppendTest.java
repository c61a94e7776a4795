package io.arrowflux.column;

import static io.arrowflux.testing.Faults.assertMismatch;
import static io.arrowflux.testing.Faults.assertOverLimit;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.Plain;
import io.arrowflux.testing.RandomTypes;
import io.arrowflux.testing.RandomValues;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Seeded;
import io.arrowflux.testing.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** An append that fails leaves the builder as it was. */
class FailedAppendTest {
  private static final Field LAST = Field.required("last", DataType.INT32);
  private static final DataType WORDS = DataType.dictionaryOf(DataType.INT8, DataType.UTF8);

  @Seeded
  void refusedRowsLeaveNoTraceInTheBytes(long seed) {
    Random random = Sample.random(seed);
    var values = new RandomValues(random);
    Schema schema = new RandomTypes(random, type -> true).schema().withField(LAST);
    BatchBuilder tried = RecordBatch.builder(schema);
    BatchBuilder clean = RecordBatch.builder(schema);

    for (int i = 0; i < 30; i++) {
      Object[] row = schema.fields().stream().map(values::of).toArray();
      if (random.nextBoolean()) {
        tried.addRow(row);
        clean.addRow(row);
      } else {
        row[row.length - 1] = "no integer";
        assertMismatch(() -> tried.addRow(row), "last");
      }
    }
    assertThat(Streams.encode(tried.build())).isEqualTo(Streams.encode(clean.build()));
  }

  @Seeded
  void refusedBatchesLeaveTheRowsAndWhatWasBuilt(long seed) {
    Random random = Sample.random(seed);
    Field words = Field.nullable("words", WORDS);
    Schema schema = new RandomTypes(random, type -> true).schema().withField(words);
    List<RecordBatch> batches = Sample.of(seed, schema, 20, 20, 20, 20).batches();
    BatchBuilder builder = RecordBatch.builder(schema);
    List<RecordBatch> taken = new ArrayList<>();

    for (RecordBatch batch : batches) {
      RecordBatch fitting = batch.withColumn(words, words(0, 128).slice(0, 20));
      RecordBatch before = builder.addRows(fitting).build();
      taken.add(fitting);
      assertOverLimit(() -> builder.addRows(batch.withColumn(words, words(200, 220))), "words");
      assertThat(Plain.rows(before)).isEqualTo(Plain.rows(taken));
    }
    assertThat(Plain.rows(Streams.decode(Streams.encode(builder.build()))))
        .isEqualTo(Plain.rows(taken));
  }

  @Test
  void aNestedValueThatFailsHalfWayIsDropped() {
    ColumnBuilder builder =
        ColumnBuilder.of(DataType.listOf(DataType.structOf(Field.nullable("word", WORDS), LAST)));

    assertMismatch(() -> builder.append(List.of(List.of("a", 1), List.of("b", "c"))), "last");
    assertThat(Plain.values(builder.append(List.of(List.of("d", 2))).build()))
        .containsExactly(List.of(List.of("d", 2)));
  }

  @Test
  void anArrayThatFailsHalfWayIsDropped() {
    ColumnBuilder bytes = ColumnBuilder.of(DataType.INT8).appendLong(1);
    ColumnBuilder pairs = ColumnBuilder.of(new DataType.FixedSizeList(LAST, 2));

    assertMismatch(() -> bytes.appendInts(new int[] {2, 300}, 0, 2), "300");
    assertMismatch(() -> pairs.append(new int[] {1, 2, 3}), "a list of 3");
    pairs.child(0).appendLong(4);
    assertMismatch(pairs::endValue, "a list of 1");
    assertThat(bytes.build().asList()).containsExactly(1);
    assertThat(pairs.append(new int[] {5, 6}).build().asList()).containsExactly(List.of(5, 6));
  }

  @Test
  void refusedRowsDoNotUseUpADictionary() {
    BatchBuilder builder = RecordBatch.builder(Schema.of(Field.nullable("word", WORDS), LAST));
    for (int i = 0; i < 200; i++) {
      String word = "word " + i;
      assertMismatch(() -> builder.addRow(word, null), "last");
    }

    assertThat(
            ((DictionaryColumn) builder.addRow("word 7", 1).build().column(0))
                .dictionary()
                .asList())
        .containsExactly("word 7");
  }

  private static Column words(int from, int to) {
    return Column.of(WORDS, IntStream.range(from, to).mapToObj(i -> "word " + i).toArray());
  }
}
