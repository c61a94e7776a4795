package io.arrowflux.column;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Seeded;
import io.arrowflux.testing.Streams;
import java.util.List;
import org.junit.jupiter.api.Test;

class DifferenceTest {
  @Test
  void namesTheFirstPlaceWhereTwoBatchesDiffer() {
    DataType lists = DataType.listOf(DataType.structOf(Field.nullable("s", DataType.UTF8)));
    String start = "x".repeat(100);
    RecordBatch first =
        Streams.batchOf(Column.of(lists, null, List.of(List.of(start), List.of(start + "a"))));
    RecordBatch second =
        Streams.batchOf(Column.of(lists, null, List.of(List.of(start), List.of(start + "b"))));

    assertThat(first.firstDifference(second).orElseThrow())
        .startsWith("row 1 of c[1].s:")
        .endsWith("differ at byte 100");
    assertThat(Streams.numbers(0, 3).firstDifference(Streams.numbers(1, 3)))
        .contains("row 0 of n: 0 here, 1 there");
    assertThat(first.firstDifference(first.slice(0, 1)))
        .contains("the number of rows: 2 here, 1 there");
  }

  @Seeded
  void findsOneExactlyWhenTheyAreNotEqual(long seed) {
    List<RecordBatch> two = Sample.of(seed, Sample.of(seed).schema(), 5, 5).batches();

    assertThat(two.get(0).firstDifference(two.get(0).copy())).isEmpty();
    assertThat(two.get(0).firstDifference(two.get(1)).isEmpty())
        .isEqualTo(two.get(0).equals(two.get(1)));
  }
}
