package io.arrowflux.column;

import static io.arrowflux.testing.Faults.assertMismatch;
import static io.arrowflux.testing.Faults.assertOverLimit;
import static io.arrowflux.testing.Streams.batchOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.DataType;
import io.arrowflux.testing.Faults;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DictionaryColumnTest {
  private static final DataType.Dictionary WORDS =
      DataType.dictionaryOf(DataType.INT8, DataType.UTF8);
  private static final DataType.Dictionary RANKS =
      new DataType.Dictionary(DataType.INT8, DataType.UTF8, true, DataType.Dictionary.UNSHARED);

  @Test
  void theBuilderStoresEachValueOnce() {
    var column = (DictionaryColumn) Column.of(WORDS, "b", "a", null, new byte[] {0x62});

    assertThat(column.dictionary().asList()).containsExactly("b", "a");
    assertThat(column.indices().asList()).containsExactly(0, 1, null, 0);
  }

  @Test
  void aRowIsNullIfItsIndexOrItsValueIs() {
    Column column =
        DictionaryColumn.of(
            WORDS, Column.of(DataType.INT8, 0, 1, null), Column.of(DataType.UTF8, "a", null));

    assertThat(column.nullCount()).isEqualTo(2);
    assertThat(column).isEqualTo(Column.of(WORDS, "a", null, null));
  }

  @Test
  void partsAreChecked() {
    Column values = Column.of(DataType.UTF8, "a");

    assertMismatch(() -> DictionaryColumn.of(WORDS, Column.of(DataType.INT16, 0), values), "int16");
    Faults.assertFault(
        catchThrowable(() -> DictionaryColumn.of(WORDS, Column.of(DataType.INT8, 1), values)),
        ArrowException.Kind.MALFORMED,
        "index 1");
  }

  @Test
  void indicesNumberAsManyValuesAsTheirTypeAllows() {
    Map.of(DataType.INT8, 128, DataType.UINT8, 256)
        .forEach(
            (indices, most) -> {
              ColumnBuilder builder =
                  ColumnBuilder.of(DataType.dictionaryOf(indices, DataType.INT32));
              IntStream.range(0, most).forEach(builder::appendLong);

              assertOverLimit(() -> builder.appendLong(most), most + " values", "wider index type");
              assertThat(builder.appendLong(most - 1).build().getInt(most)).isEqualTo(most - 1);
            });
  }

  @Test
  void reshapingSharesTheDictionary() {
    var column = (DictionaryColumn) Column.of(WORDS, "a", "b", "c");
    RecordBatch batch = batchOf(column);
    RecordBatch reshaped =
        RecordBatch.concat(List.of(batch.slice(1, 1), batch.filter(row -> row != 1)));

    assertThat(((DictionaryColumn) reshaped.column(0)).dictionary()).isSameAs(column.dictionary());
  }

  @Test
  void concatMergesDictionariesThatDiffer() {
    DictionaryColumn merged =
        concat(Column.of(WORDS, "a", "b"), Column.of(WORDS, "unused", "c", "a").slice(1, 2));

    assertThat(merged.asList()).containsExactly("a", "b", "c", "a");
    assertThat(merged.dictionary().asList()).containsExactly("a", "b", "c");
  }

  @Test
  void orderedDictionariesMergeOnlyIfTheOrderHolds() {
    Column lowMid = Column.of(RANKS, "low", "mid");

    assertThat(concat(lowMid, Column.of(RANKS, "mid", "high")).dictionary().asList())
        .containsExactly("low", "mid", "high");
    assertMismatch(() -> concat(lowMid, Column.of(RANKS, "mid", "low")), "changing the order");
  }

  private static DictionaryColumn concat(Column first, Column second) {
    return (DictionaryColumn)
        RecordBatch.concat(List.of(batchOf(first), batchOf(second))).column(0);
  }
}
