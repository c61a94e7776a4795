package io.arrowflux.compute;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.column.CalendarInterval;
import io.arrowflux.column.Column;
import io.arrowflux.column.Layouts;
import io.arrowflux.column.Moved;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.LayoutBuilder;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.Plain;
import io.arrowflux.testing.RandomTypes;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Seeded;
import io.arrowflux.value.Kind;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each fast kernel against the same step on plain lists, in any layout, slice and memory. */
class KernelPropertyTest {
  @Seeded
  void groupsAreThoseOfAMap(long seed) {
    Random random = Sample.random(seed);
    RecordBatch batch = withRepeats(random, RandomTypes.everyKind());
    Map<Object, Integer> ids = new HashMap<>();

    assertThat(Group.byBits(Layouts.of(batch, 0)).ids())
        .containsExactly(
            Plain.counted(batch.column(0)).stream()
                .mapToInt(value -> ids.computeIfAbsent(value, first -> ids.size()))
                .toArray());
  }

  @Seeded
  void partsAreThoseOfEachRowsOwnKey(long seed) {
    Random random = Sample.random(seed);
    List<Layout> keys = Layouts.of(withRepeats(random, RandomTypes.everyKind()));
    Map<String, List<Integer>> byKey =
        IntStream.range(0, keys.get(0).length)
            .boxed()
            .collect(
                Collectors.groupingBy(
                    row -> KeyBytes.text(keys, row), LinkedHashMap::new, Collectors.toList()));

    assertThat(Split.byKey(keys).values().stream().map(rows -> IntStream.of(rows).boxed().toList()))
        .containsExactlyElementsOf(byKey.values());
    Split.byHash(keys, 7)
        .forEach(
            (part, rows) -> {
              for (int row : rows) {
                var crc = new CRC32();
                crc.update(KeyBytes.text(keys, row).getBytes(StandardCharsets.ISO_8859_1));
                assertThat(crc.getValue() % 7).isEqualTo((long) part);
              }
            });
  }

  @Seeded
  void sortingIsThatOfAList(long seed) {
    Random random = Sample.random(seed);
    List<DataType> types = new ArrayList<>(RandomTypes.FLAT);
    types.add(DataType.dictionaryOf(DataType.INT32, DataType.UTF8));
    RecordBatch batch = withRepeats(random, types);
    List<Sort.Key> keys = new ArrayList<>();
    Comparator<Integer> order = Comparator.comparingInt(row -> 0);
    for (Column column : batch.columns()) {
      var key = new Sort.Key(Layouts.of(column), random.nextBoolean(), random.nextBoolean());
      List<Object> values = Plain.counted(column);
      keys.add(key);
      order = order.thenComparing(values::get, plainOrder(key));
    }

    assertThat(Sort.rows(batch.rowCount(), keys))
        .containsExactly(
            IntStream.range(0, batch.rowCount())
                .boxed()
                .sorted(order)
                .mapToInt(row -> row)
                .toArray());
  }

  @ParameterizedTest
  @MethodSource("flatTypes")
  void aWholeColumnIsCastAsItsRowsAre(DataType from) {
    Random random = Sample.random(from.toString().hashCode());
    Layout all =
        Layouts.of(
            Sample.of(random.nextLong(), Schema.of(Field.nullable("c", from)), 40).batches().get(0),
            0);
    for (DataType to : flatTypes()) {
      for (int row = 0; Kind.of(from).convertsTo(Kind.of(to)) && row < all.length; row++) {
        Layout column = all.slice(row, row % 8 == 0 ? all.length - row : 1);
        Layout whole =
            new ColumnCasts(RoundingMode.UNNECESSARY).cast(column, Field.nullable("", to));
        if (whole != null) {
          RowCast cast = new RowCasts(RoundingMode.UNNECESSARY).of(from, Field.nullable("", to));
          LayoutBuilder rows = LayoutBuilder.of(to);
          IntStream.range(0, column.length).forEach(each -> cast.append(column, each, rows));
          assertThat(Plain.counted(Layouts.column(whole)))
              .as("to %s", to)
              .isEqualTo(Plain.counted(Layouts.column(rows.build())));
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("flatTypes")
  void everyValueComesBackFromItsText(DataType type) {
    Assumptions.assumeTrue(Kind.of(type) != Kind.BYTES && Kind.of(type) != Kind.OTHER);
    Column column =
        Sample.of(7, Schema.of(Field.nullable("c", type)), 3_000).batches().get(0).column(0);

    assertThat(Plain.counted(column.cast(DataType.UTF8).cast(type)))
        .isEqualTo(Plain.counted(column));
  }

  static List<DataType> flatTypes() {
    return RandomTypes.FLAT;
  }

  private static RecordBatch withRepeats(Random random, List<DataType> types) {
    Schema schema =
        Schema.of(
            Field.nullable("a", Sample.pick(random, types)),
            Field.nullable("b", Sample.pick(random, types)));
    int distinct = 1 + random.nextInt(100);
    RecordBatch batch =
        Sample.of(random.nextLong(), schema, distinct)
            .batches()
            .get(0)
            .take(random.ints(3 + random.nextInt(3_000), 0, distinct).toArray());
    batch = random.nextBoolean() ? batch : Moved.to(Moved::direct, batch);
    return batch.slice(3, batch.rowCount() - 3);
  }

  @SuppressWarnings("unchecked")
  private static Comparator<Object> plainOrder(Sort.Key key) {
    Comparator<Object> rank =
        Comparator.comparingInt(value -> value == null ? 2 : value.equals(Double.NaN) ? 1 : 0);
    Comparator<Object> values =
        (first, second) -> {
          if (first == null || first.equals(Double.NaN)) {
            return 0;
          } else if (first instanceof CalendarInterval interval) {
            return Comparator.comparingInt(CalendarInterval::months)
                .thenComparingInt(CalendarInterval::days)
                .thenComparingLong(CalendarInterval::nanos)
                .compare(interval, (CalendarInterval) second);
          }
          return ((Comparable<Object>) comparable(first)).compareTo(comparable(second));
        };
    return (key.nullsFirst() ? rank.reversed() : rank)
        .thenComparing(key.descending() ? values.reversed() : values);
  }

  private static Object comparable(Object value) {
    if (value instanceof String text) {
      return HexFormat.of().formatHex(text.getBytes(UTF_8));
    }
    return value instanceof Plain.Hex hex
        ? hex.digits()
        : value instanceof Double real ? (Object) (real + 0.0) : value;
  }
}
