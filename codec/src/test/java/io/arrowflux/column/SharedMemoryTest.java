package io.arrowflux.column;

import static io.arrowflux.column.ForgedColumns.ints;
import static io.arrowflux.testing.Streams.batchOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.testing.Faults;
import io.arrowflux.testing.Plain;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Seeded;
import io.arrowflux.testing.Streams;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Columns whose rows share memory, so that a few bytes stand for very many. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SharedMemoryTest {
  private static final int HUGE = 2_000_000_000;
  private static final DataType LIST_VIEW =
      new DataType.ListView(Field.nullable("item", DataType.INT8), false);

  @Test
  void rowsThatWereCutAwayAreNotWrittenEvenIfTheOthersOverlap() {
    String data = "public, public!SECRET, SECRET!";
    byte[] elements = data.getBytes(StandardCharsets.UTF_8);
    Column views = ForgedColumns.views(data, 15, 0, 0, 0, 15);
    Column lists =
        ForgedColumns.of(
            LIST_VIEW, List.of(4, 30), ints(0, 0, 0, 15), ints(15, 15, 15, 15), elements);

    for (RecordBatch whole : List.of(batchOf(views), batchOf(lists))) {
      for (RecordBatch part : List.of(whole.slice(0, 3), whole.filter(row -> row < 3))) {
        byte[] bytes = Streams.encode(part);

        assertThat(new String(bytes, StandardCharsets.ISO_8859_1)).doesNotContain("SECRET");
        assertThat(Streams.decode(bytes)).containsExactly(part);
      }
      assertThat(new String(Streams.encode(whole.slice(0, 3)), StandardCharsets.ISO_8859_1))
          .containsOnlyOnce("public, public!");
    }
  }

  @Seeded
  void viewsInAnyOrderSurviveReshaping(long seed) {
    Random random = Sample.random(seed);
    String data =
        random.ints(300, 'a', 'z').mapToObj(Character::toString).collect(Collectors.joining());
    int[] starts = random.ints(40, 0, 270).toArray();
    byte[] sizes = ints(random.ints(40, 0, 30).toArray());
    Column lists =
        ForgedColumns.of(
            LIST_VIEW,
            List.of(40, 300),
            ints(starts),
            sizes,
            data.getBytes(StandardCharsets.UTF_8));

    for (Column column :
        List.of(ForgedColumns.views(data, 13 + random.nextInt(15), starts), lists)) {
      int from = random.nextInt(40);
      RecordBatch whole = batchOf(column);
      List<List<Object>> tail = Plain.rows(whole).subList(from, 40);
      RecordBatch joined =
          RecordBatch.concat(List.of(whole.slice(from, 1), whole.filter(row -> row > from)));

      assertThat(Plain.rows(Streams.decode(Streams.encode(whole.slice(from, 40 - from)))))
          .isEqualTo(tail);
      assertThat(Plain.rows(Streams.decode(Streams.encode(joined)))).isEqualTo(tail);
    }
  }

  @Test
  void overlappingViewsAreNotSpeltOut() {
    int size = 100_000;
    RecordBatch batch =
        batchOf(
            ForgedColumns.views("x".repeat(2 * size), size, IntStream.range(0, 50_000).toArray()));
    RecordBatch joined = RecordBatch.concat(List.of(batch, batch.filter(row -> row % 2 == 0)));

    assertThat(Streams.encode(joined).length).isLessThan(16 * joined.rowCount() + 10 * size);
  }

  @Test
  void billionsOfEqualElementsAreComparedAndMergedAtOnce() {
    DataType runs = DataType.runsOf(DataType.INT32, DataType.INT32);
    var nothings = new DataType.FixedSizeList(Field.nullable("item", DataType.NULL), 1);
    List<Supplier<Column>> makers =
        List.of(
            () -> ForgedColumns.of(DataType.listOf(DataType.NULL), List.of(1, HUGE), ints(0, HUGE)),
            () ->
                ForgedColumns.of(
                    DataType.listOf(DataType.structOf()), List.of(1, HUGE), ints(0, HUGE)),
            () ->
                ForgedColumns.of(
                    DataType.listOf(new DataType.FixedSizeBinary(0)),
                    List.of(1, HUGE),
                    ints(0, HUGE),
                    ints()),
            () ->
                ForgedColumns.of(DataType.listOf(nothings), List.of(1, HUGE, HUGE), ints(0, HUGE)),
            () ->
                ForgedColumns.of(
                    DataType.listOf(runs),
                    List.of(1, HUGE, 1, 1),
                    ints(0, HUGE),
                    ints(HUGE),
                    ints(7)));

    for (Supplier<Column> maker : makers) {
      Column huge = maker.get();
      RecordBatch merged =
          RecordBatch.concat(
              List.of(
                  encoded(huge, 0),
                  encoded(Column.of(huge.type(), List.of()), 0),
                  encoded(maker.get(), 0)));

      assertThat(huge.hashCode()).isEqualTo(maker.get().hashCode());
      assertThat(((DictionaryColumn) merged.column(0)).indices().asList()).containsExactly(0, 1, 0);
    }
  }

  @Test
  void aDictionaryOfBillionsOfEqualValuesIsMergedAtOnce() {
    DataType runs = DataType.runsOf(DataType.INT32, DataType.INT32);
    Column sevens = ForgedColumns.of(runs, List.of(HUGE, 1, 1), ints(HUGE), ints(7));

    assertThat(
            RecordBatch.concat(List.of(encoded(sevens, 5), encoded(Column.of(runs, 8), 0)))
                .column(0)
                .asList())
        .containsExactly(7, 8);
  }

  @Test
  void aMergeThatWouldSpellOutOverlappingValuesIsRefused() {
    String data =
        new Random(1)
            .ints(200_000, 'a', 'z')
            .mapToObj(Character::toString)
            .collect(Collectors.joining());
    Column gigabytes = ForgedColumns.views(data, 100_000, IntStream.range(0, 100_000).toArray());
    RecordBatch other = encoded(Column.of(DataType.UTF8_VIEW, "other"), 0);

    RecordBatch usingAll = encoded(gigabytes, IntStream.range(0, 100_000).toArray());

    Faults.assertOverLimit(() -> RecordBatch.concat(List.of(usingAll, other)), "overlap");
    assertThat(RecordBatch.concat(List.of(encoded(gigabytes, 0), other)).column(0).asList())
        .containsExactly(data.substring(0, 100_000), "other");
  }

  private static RecordBatch encoded(Column dictionary, int... indices) {
    DataType.Dictionary type = DataType.dictionaryOf(DataType.INT32, dictionary.type());
    return batchOf(DictionaryColumn.of(type, Column.ofInts(indices), dictionary));
  }
}
