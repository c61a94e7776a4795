package io.arrowflux.column;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.Plain;
import io.arrowflux.testing.RandomTypes;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Seeded;
import io.arrowflux.testing.Streams;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SortAndTableTest {
  @Seeded
  void sortingEqualsAStableSortOfPlainRows(long seed) {
    Random random = Sample.random(seed);
    Field key = Field.nullable("key", Sample.pick(random, RandomTypes.FLAT));
    Schema schema = Sample.of(seed).schema().withField(key);
    Sample sample = Sample.of(seed, schema, 60);
    Comparator<Object> up = SortAndTableTest::compare;
    Comparator<Object> down = (a, b) -> isNaN(a) || isNaN(b) ? compare(a, b) : compare(b, a);

    for (boolean descending : new boolean[] {false, true}) {
      List<List<Object>> expected = new ArrayList<>(sample.rows());
      expected.sort(
          Comparator.comparing(
              row -> row.get(row.size() - 1), Comparator.nullsLast(descending ? down : up)));

      RecordBatch sorted =
          sample
              .batches()
              .get(0)
              .sort(descending ? SortKey.descending("key") : SortKey.ascending("key"));

      assertThat(Plain.rows(Streams.decode(Streams.encode(sorted)))).isEqualTo(expected);
    }
  }

  @Test
  void laterKeysBreakTiesAndNullsCanComeFirst() {
    Schema schema =
        Schema.of(
            Field.nullable("x", DataType.FLOAT64),
            Field.nullable(
                "tags", DataType.listOf(DataType.dictionaryOf(DataType.INT8, DataType.UTF8))));
    RecordBatch batch =
        RecordBatch.builder(schema)
            .addRow(1.0, List.of("b"))
            .addRow(Double.NaN, null)
            .addRow(1.0, List.of("a", "z"))
            .addRow(null, null)
            .addRow(1.0, List.of("a"))
            .build();

    assertThat(batch.sort(SortKey.ascending("x").withNullsFirst(), SortKey.ascending("tags")))
        .isEqualTo(batch.take(3, 1, 4, 2, 0));
  }

  @Test
  void aTableIsAlignedCutAndSafeToPrint() {
    Schema schema =
        Schema.of(
            Field.nullable("name", DataType.UTF8),
            Field.nullable("n", DataType.INT32),
            Field.nullable("tags", DataType.listOf(DataType.UTF8)));
    RecordBatch batch =
        RecordBatch.builder(schema)
            .addRow("矢矢矢", 1_000, List.of("a", "b"))
            .addRow("\033[2J\n", null, List.of("x".repeat(99)))
            .addRow("more", 0, null)
            .build();

    assertThat(batch.toTable(2))
        .isEqualTo(
            """
            name            n  tags
            -----------  ----  ----------------------------------------
            矢矢矢       1000  ["a", "b"]
            \\u001b[2J\\n  null  ["xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx...
            ... 1 more rows
            """);
  }

  @Seeded
  void anyBatchPrintsOneLinePerRow(long seed) {
    RecordBatch batch = Sample.of(seed, Sample.of(seed).schema(), 5).batches().get(0);

    assertThat(batch.toTable().lines()).hasSize(7).noneMatch(line -> line.contains("\0"));
  }

  private static boolean isNaN(Object value) {
    return value instanceof Number number && Double.isNaN(number.doubleValue());
  }

  @SuppressWarnings("unchecked") // both come from one column
  private static int compare(Object first, Object second) {
    if (first instanceof Float || first instanceof Double) {
      return Double.compare(
          ((Number) first).doubleValue() + 0.0, ((Number) second).doubleValue() + 0.0);
    } else if (first instanceof String text) {
      return Arrays.compare(text.codePoints().toArray(), ((String) second).codePoints().toArray());
    } else if (first instanceof Plain.Hex bytes) {
      return bytes.digits().compareTo(((Plain.Hex) second).digits());
    } else if (first instanceof CalendarInterval a && second instanceof CalendarInterval b) {
      return Arrays.compare(
          new long[] {a.months(), a.days(), a.nanos()},
          new long[] {b.months(), b.days(), b.nanos()});
    }
    return ((Comparable<Object>) first).compareTo(second);
  }
}
