package io.arrowflux.column;

import static io.arrowflux.testing.Faults.assertMismatch;
import static io.arrowflux.testing.Faults.assertOverLimit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NestedColumnsTest {
  private static final DataType POINT =
      DataType.structOf(
          Field.required("x", DataType.INT32), Field.nullable("label", DataType.UTF8));

  @Test
  void listsAreBuiltAndWalkedWithoutBoxing() {
    ColumnBuilder builder =
        ColumnBuilder.of(DataType.listOf(DataType.INT32)).append(Set.of(1)).appendNull();
    builder.child(0).appendLong(3).appendLong(4);
    var lists = (ListColumn) builder.endValue().build().slice(1, 2);

    assertThat(lists.size(0)).isZero();
    assertThat(lists.size(1)).isEqualTo(2);
    assertThat(lists.elements().getInt(lists.start(1))).isEqualTo(3);
    assertThat(lists.getList(1)).isEqualTo(List.of(3, 4));
  }

  @Test
  void aValueThatWasBegunMustBeEnded() {
    ColumnBuilder list = ColumnBuilder.of(DataType.listOf(DataType.INT32));
    list.child(0).appendLong(1);
    ColumnBuilder struct = ColumnBuilder.of(POINT);
    struct.child(0).appendLong(1);

    assertThatIllegalStateException().isThrownBy(list::build);
    assertThatIllegalStateException().isThrownBy(struct::endValue).withMessageContaining("label");
    assertMismatch(() -> ColumnBuilder.of(DataType.INT8).child(0), "not a struct, list or map");
  }

  @Test
  void structsTakeNamesOrPositions() {
    var points = (StructColumn) Column.of(POINT, Map.of("x", 1), List.of(2, "b"), null);

    assertThat(points.getMap(1)).isEqualTo(Map.of("x", 2, "label", "b"));
    assertThat(points.child("label").isNull(0)).isTrue();
    assertThat(points.child("x").nullCount()).as("a required child under a null").isZero();
    assertMismatch(() -> Column.of(POINT, Map.of("x", 1, "y", 2)), "keys");
    assertMismatch(() -> Column.of(POINT, List.of(1)), "1 values");
    assertMismatch(() -> points.child("y"), "[x, label]");
  }

  @Test
  void anErrorGivesThePathToItsField() {
    BatchBuilder batch =
        RecordBatch.builder(Schema.of(Field.nullable("route", DataType.listOf(POINT))));

    assertMismatch(
        () -> batch.addRow(List.of(Map.of("label", "a"))), "not nullable", "route.item.x");
  }

  @Test
  void mapsKeepTheirOrderAndRefuseNullKeys() {
    DataType type = DataType.mapOf(DataType.UTF8, DataType.INT32);
    Map<String, Integer> given = new LinkedHashMap<>();
    given.put("z", 1);
    given.put("a", null);

    assertThat(Column.of(type, given).getMap(0)).hasToString("{z=1, a=null}");
    assertMismatch(() -> Column.of(type, Collections.singletonMap(null, 1)), "entries.key");
  }

  @Test
  void fixedSizeListsRefuseAnotherSize() {
    var pairs = new DataType.FixedSizeList(Field.nullable("item", DataType.INT8), 2);

    assertMismatch(() -> Column.of(pairs, List.of(1, 2, 3)), "a list of 3");
  }

  @Test
  void unionsAnswerWithTheirChosenChild() {
    List<Field> children =
        List.of(Field.required("n", DataType.INT64), Field.nullable("s", DataType.UTF8));
    for (boolean dense : new boolean[] {false, true}) {
      var type = new DataType.Union(dense, children, List.of(7, 3));
      var union =
          (UnionColumn)
              Column.of(type, new UnionColumn.Variant(1, "a"), new UnionColumn.Variant(0, 5), null);

      assertThat(union.asList()).containsExactly("a", 5L, null);
      assertThat(union.getLong(1)).isEqualTo(5);
      assertThat(union.childRow(1)).isEqualTo(dense ? 0 : 1);
      assertMismatch(() -> union.getLong(2), "row 2 is null");
      assertMismatch(() -> Column.of(type, "a"), "Variant");
      assertMismatch(
          () -> Column.of(type, new UnionColumn.Variant(7, 5)), "a position, not a type id");
    }
  }

  @Test
  void equalNeighboursMakeOneRun() {
    var runs =
        (RunEndColumn)
            Column.of(DataType.runsOf(DataType.INT32, DataType.FLOAT64), 1.5, 1.5, null, null, 1.5);
    var slice = (RunEndColumn) runs.slice(1, 2);

    assertThat(runs.values().asList()).containsExactly(1.5, null, 1.5);
    assertThat(runs.getDouble(4)).isEqualTo(1.5);
    assertThat(IntStream.range(0, 3).map(slice::runEnd)).containsExactly(1, 2, 2);
  }

  @Test
  void runEndsRefuseMoreRowsThanTheyCanCount() {
    ColumnBuilder runs = ColumnBuilder.of(DataType.runsOf(DataType.INT16, DataType.BOOL));
    IntStream.range(0, Short.MAX_VALUE).forEach(row -> runs.appendBoolean(true));

    assertOverLimit(() -> runs.appendBoolean(true), "32767");
  }

  @Test
  void listsWithRepeatsAreToldApart() {
    List<List<Integer>> lists =
        List.of(
            List.of(1, 1, 2),
            List.of(1, 2, 2),
            List.of(1, 2, 1),
            List.of(1, 1, 1),
            List.of(1, 1),
            List.of(1));
    for (DataType element :
        List.of(DataType.INT32, DataType.runsOf(DataType.INT32, DataType.INT32))) {
      DataType type = DataType.dictionaryOf(DataType.INT8, DataType.listOf(element));
      var column =
          (DictionaryColumn)
              Column.of(type, Stream.concat(lists.stream(), lists.stream()).toArray());

      assertThat(column.dictionary().asList()).isEqualTo(lists);
    }
  }
}
