package io.arrowflux.ipc.encode;

import static io.arrowflux.testing.Streams.batchOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowMessages;
import io.arrowflux.column.Column;
import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.column.DictionaryColumn;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.Chunker;
import io.arrowflux.testing.Faults;
import io.arrowflux.testing.Streams;
import io.arrowflux.testing.Wire;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;

class DictionaryEncodingTest {
  private static final DataType.Dictionary WORDS =
      DataType.dictionaryOf(DataType.INT8, DataType.UTF8);
  private static final EncodeOptions REPLACE = EncodeOptions.defaults();
  private static final EncodeOptions DELTAS = REPLACE.withDictionaryDeltas(true);
  private static final EncodeOptions FILE = REPLACE.withFormat(Format.FILE);

  @Test
  void anUnchangedDictionaryIsSentOnce() {
    assertThat(outline(REPLACE, words("a", "b"), words("a", "b", "a")))
        .containsExactly("dictionary 2", "batch 2", "batch 3");
  }

  @Test
  void aChangedDictionaryIsReplaced() {
    assertThat(outline(REPLACE, words("a"), words("a", "b"), words("c")))
        .containsExactly(
            "dictionary 1", "batch 1", "dictionary 2", "batch 2", "dictionary 1", "batch 1");
  }

  @Test
  void withDeltasOnlyGrowthIsADelta() {
    assertThat(outline(DELTAS, words("a"), words("a", "b", "c"), words("c")))
        .containsExactly(
            "dictionary 1", "batch 1", "delta 2", "batch 3", "dictionary 1", "batch 1");
  }

  @Test
  void aBatchKeepsTheDictionaryThatItArrivedWith() {
    List<RecordBatch> decoded =
        Streams.decode(
            Streams.encode(DELTAS, words("a"), words("a", "b"), words("a", "b", "c"), words("z")));

    assertThat(decoded)
        .map(batch -> ((DictionaryColumn) batch.column(0)).dictionary().asList().toString())
        .containsExactly("[a]", "[a, b]", "[a, b, c]", "[z]");
  }

  @Test
  void aDictionaryIsSentBeforeTheFirstBatchEvenIfEmpty() {
    assertThat(outline(DELTAS, words(null, null), words("a"), words(null, null)))
        .containsExactly("dictionary 0", "batch 2", "dictionary 1", "batch 1", "batch 2");
  }

  @Test
  void fieldsWithOneIdShareOneDictionary() {
    var shared = new DataType.Dictionary(DataType.INT8, DataType.UTF8, false, 5);

    assertThat(outline(REPLACE, pair(shared, shared, "a", "b")))
        .containsExactly("dictionary 2", "batch 1");
    assertThat(outline(REPLACE, pair(WORDS, WORDS, "a", "b")))
        .containsExactly("dictionary 1", "dictionary 1", "batch 1");
  }

  @Test
  void oneIdOnDifferentTypesIsSplit() {
    RecordBatch batch =
        pair(
            new DataType.Dictionary(DataType.INT8, DataType.UTF8, false, 0),
            new DataType.Dictionary(DataType.INT8, DataType.INT32, false, 0),
            "a",
            1);

    assertThat(outline(REPLACE, batch)).containsExactly("dictionary 1", "dictionary 1", "batch 1");
    assertThat(
            ArrowMessages.decodeBatch(
                batch.schema(), ByteBuffer.wrap(ArrowMessages.encodeBatch(batch))))
        .isEqualTo(batch);
  }

  @Test
  void anInnerDictionaryComesFirstAndAnOuterOneIsNeverADelta() {
    DataType nested = DataType.dictionaryOf(DataType.INT8, DataType.listOf(WORDS));
    List<String> first = List.of("a", "b", "c");

    assertThat(
            outline(
                DELTAS,
                batchOf(Column.of(nested, first)),
                batchOf(Column.of(nested, first, List.of("d")))))
        .containsExactly(
            "dictionary 3", "dictionary 1", "batch 1", "delta 1", "dictionary 2", "batch 2");
  }

  @Test
  void aFileHasOneMergedDictionaryBeforeItsBatches() {
    assertThat(
            outline(FILE.withDictionaryDeltas(true), words("a", "b"), words("c", "a"), words("b")))
        .containsExactly("dictionary 3", "batch 2", "batch 2", "batch 1");
  }

  @Test
  void aStreamedFileStartsWithItsDictionaryAndEndsWithTheMergedOneOnlyIfItChanged() {
    assertThat(streamedFile(words("a", "b"), words("b"), words("a", "b")))
        .containsExactly("dictionary 2", "batch 2", "batch 1", "batch 2");
    assertThat(streamedFile(words("a", "b"), words("c", "a"), words("b")))
        .containsExactly("dictionary 2", "batch 2", "batch 2", "batch 1", "dictionary 3");
  }

  @Test
  void aFileWhoseDictionaryOutgrowsItsIndicesIsAClearError() {
    RecordBatch[] batches =
        IntStream.range(0, 129).mapToObj(i -> words("word " + i)).toArray(RecordBatch[]::new);

    assertThat(outline(FILE, Arrays.copyOf(batches, 128))).startsWith("dictionary 128");
    Faults.assertOverLimit(
        () -> Streams.encode(FILE, batches), "128 values", "int8", "field \"c\"");
  }

  @Test
  void aDictionaryThatKeepsGrowingCostsLinearBytes() {
    ColumnBuilder growing = ColumnBuilder.of(DataType.dictionaryOf(DataType.INT32, DataType.INT64));
    RecordBatch[] batches = new RecordBatch[300];
    for (int i = 0; i < batches.length; i++) {
      LongStream.range(100L * i, 100L * i + 100).forEach(growing::appendLong);
      batches[i] = batchOf(growing.build().slice(100 * i, 100));
    }
    RecordBatch[] relayed =
        Streams.decode(Streams.encode(DELTAS, batches)).toArray(RecordBatch[]::new);

    assertThat(outline(DELTAS, relayed)).endsWith("delta 100", "batch 100");
    assertThat(outline(REPLACE, relayed)).endsWith("dictionary 100", "batch 100");
    assertThat(outline(FILE, relayed)).startsWith("dictionary 30000");
  }

  private static RecordBatch words(String... values) {
    return batchOf(Column.of(WORDS, (Object[]) values));
  }

  private static RecordBatch pair(DataType left, DataType right, Object... row) {
    return RecordBatch.builder(
            Schema.of(Field.nullable("left", left), Field.nullable("right", right)))
        .addRow(row)
        .build();
  }

  private static List<String> streamedFile(RecordBatch... batches) {
    byte[] bytes = Chunker.join(ArrowFlux.encode(Flux.just(batches), FILE));
    assertThat(Streams.decode(bytes)).containsExactly(batches);
    return Wire.outline(bytes);
  }

  /** Also checks that the batches come back. */
  private static List<String> outline(EncodeOptions options, RecordBatch... batches) {
    byte[] bytes = Streams.encode(options, batches);
    assertThat(Streams.decode(bytes)).containsExactly(batches);
    return Wire.outline(bytes);
  }
}
