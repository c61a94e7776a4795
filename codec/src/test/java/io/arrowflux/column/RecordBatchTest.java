package io.arrowflux.column;

import static io.arrowflux.testing.Faults.assertMismatch;
import static io.arrowflux.testing.Streams.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.Plain;
import io.arrowflux.testing.Streams;
import java.util.List;
import org.junit.jupiter.api.Test;

class RecordBatchTest {
  private static final Field SYM = Field.required("sym", DataType.UTF8);
  private static final Field BID = Field.nullable("bid", DataType.FLOAT64);
  private static final Schema QUOTES = Schema.of(SYM, BID);
  private static final Metadata TAG = Metadata.of("source", "feed");

  private final RecordBatch quotes =
      RecordBatch.builder(QUOTES).addRow("A", 1.5).addRow("B", null).build().withMetadata(TAG);

  @Test
  void columnsMustFitTheSchemaAndOneAnother() {
    Column one = Column.of(DataType.UTF8, "A");

    assertMismatch(() -> RecordBatch.of(QUOTES, one), "expected 2 columns, found 1");
    assertMismatch(() -> RecordBatch.of(QUOTES, one, one), "float64", "utf8", "\"bid\"");
    assertMismatch(
        () -> RecordBatch.of(QUOTES, one, quotes.column("bid")), "expected 1 rows, found 2");
    assertMismatch(() -> RecordBatch.builder(QUOTES).addRow("A"), "a row of 2 values");
  }

  @Test
  void aRequiredFieldTakesNoNullByAnyRoute() {
    Column gappy = Column.of(DataType.UTF8, "A", null);

    assertMismatch(() -> RecordBatch.builder(QUOTES).addRow(null, 1.0), "not nullable", "sym");
    assertMismatch(() -> quotes.withColumn(SYM, gappy), "not nullable", "sym");
    assertMismatch(
        () -> RecordBatch.builder(QUOTES).column("sym").appendRows(gappy, 0, 2),
        "not nullable",
        "sym");
    assertThat(RecordBatch.builder(QUOTES).column("sym").appendRows(gappy, 0, 1).length()).isOne();
  }

  @Test
  void withColumnReplacesByNameOrAdds() {
    Column sizes = Column.of(DataType.INT32, 7, 8);

    assertThat(Plain.rows(quotes.withColumn(Field.required("sym", DataType.INT32), sizes)).get(0))
        .containsExactly(7, 1.5);
    assertThat(Plain.rows(quotes.withColumn(Field.required("size", DataType.INT32), sizes)).get(0))
        .containsExactly("A", 1.5, 7);
  }

  @Test
  void selectSharesColumns() {
    assertThat(quotes.select("bid", "sym").column(0)).isSameAs(quotes.column(1));
  }

  @Test
  void reshapingKeepsMetadata() {
    assertThat(
            List.of(
                quotes.select(0),
                quotes.slice(1, 1),
                quotes.filter(row -> row == 0),
                quotes.withColumn(BID, quotes.column(1)),
                RecordBatch.concat(List.of(quotes, quotes))))
        .allMatch(batch -> batch.metadata().equals(TAG));
  }

  @Test
  void concatDropsMetadataThatDiffers() {
    RecordBatch other = quotes.withMetadata(Metadata.of("source", "file"));

    assertThat(RecordBatch.concat(List.of(quotes, other, quotes)).metadata())
        .isEqualTo(Metadata.EMPTY);
    assertMismatch(() -> RecordBatch.concat(List.of(quotes, numbers(0, 1))), "[sym, bid]", "[n]");
  }

  @Test
  void rowsAreCountedEvenWithoutColumns() {
    RecordBatch none = quotes.select(new int[0]);

    assertThat(RecordBatch.concat(List.of(none, none.filter(row -> row == 1))).rowCount())
        .isEqualTo(3);
    assertThat(Streams.decode(Streams.encode(none))).containsExactly(none);
  }

  @Test
  void byteSizeCountsOnlyOwnRows() {
    assertThat(numbers(0, 100).slice(10, 5).byteSize()).isEqualTo(40);
    assertThat(quotes.byteSize()).isEqualTo((8 + 2) + (1 + 16));
  }
}
