package io.arrowflux.ipc.encode;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowMessages;
import io.arrowflux.RebatchOptions;
import io.arrowflux.column.Column;
import io.arrowflux.column.DictionaryColumn;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.schema.DataType;
import io.arrowflux.testing.Chunker;
import io.arrowflux.testing.Streams;
import io.arrowflux.testing.Wire;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;

/** A large dictionary that changes with each small batch costs only what the batches use. */
class LinearDictionariesTest {
  private static final int ROWS = 16;

  @ParameterizedTest
  @CsvSource({"false, false", "false, true", "true, false", "true, true"})
  void oneThatGrows(boolean ordered, boolean deltas) {
    assertLinear(
        count -> {
          Column words = words("a", count * ROWS);
          return Flux.range(0, count).map(i -> batch(words.slice(0, (i + 1) * ROWS), i, ordered));
        },
        deltas);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void twoThatTakeTurns(boolean ordered) {
    assertLinear(count -> interleaved(count, ordered), false);
  }

  @Test
  void twoThatAreRebatched() {
    Flux<RecordBatch> joined =
        ArrowFlux.rebatch(RebatchOptions.ofRows(2 * ROWS)).apply(interleaved(400, false));

    assertThat(Streams.all(joined))
        .allMatch(batch -> ((DictionaryColumn) batch.column(0)).dictionary().length() == 2 * ROWS);
  }

  @Test
  void aTrimmedOneKeepsItsOrder() {
    RecordBatch read =
        Streams.decode(Chunker.join(ArrowFlux.encode(interleaved(200, true)))).get(1);

    assertThat(((DictionaryColumn) read.column(0)).dictionary().asList())
        .isEqualTo(words("b", 2 * ROWS).slice(ROWS, ROWS).asList());
  }

  @Test
  void oneThatLastsIsSentWholeInTheEnd() {
    Column lasting = words("b", 2_000);
    Flux<RecordBatch> batches =
        Flux.range(0, 1_000).map(i -> batch(i == 0 ? words("a", ROWS) : lasting, 0, false));

    assertThat(Wire.outline(Chunker.join(ArrowFlux.encode(batches))))
        .filteredOn(message -> message.startsWith("dictionary"))
        .endsWith("dictionary 2000")
        .hasSizeLessThan(200);
  }

  private static void assertLinear(IntFunction<Flux<RecordBatch>> job, boolean deltas) {
    EncodeOptions options = EncodeOptions.defaults().withDictionaryDeltas(deltas);
    long[] small = cost(job.apply(400), options);
    long[] large = cost(job.apply(1_600), options);

    assertThat(large[0]).as("bytes written").isLessThan(5 * small[0]);
    assertThat(large[1]).as("bytes allocated").isLessThan(6 * small[1]);
  }

  private static long[] cost(Flux<RecordBatch> source, EncodeOptions options) {
    List<RecordBatch> batches = Streams.all(source);
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    byte[] bytes = ArrowMessages.encodeStream(batches.get(0).schema(), batches, options);
    long allocated = threads.getCurrentThreadAllocatedBytes() - before;
    assertThat(Streams.decode(bytes)).isEqualTo(batches);
    return new long[] {bytes.length, allocated};
  }

  private static Flux<RecordBatch> interleaved(int count, boolean ordered) {
    List<Column> both = List.of(words("a", count * ROWS), words("b", count * ROWS));
    return Flux.range(0, count).map(i -> batch(both.get(i % 2), i, ordered));
  }

  private static Column words(String prefix, int count) {
    return Column.of(DataType.UTF8, IntStream.range(0, count).mapToObj(i -> prefix + i).toArray());
  }

  /** Uses its own share of the words, backwards. */
  private static RecordBatch batch(Column words, int number, boolean ordered) {
    var type =
        new DataType.Dictionary(
            DataType.INT32, DataType.UTF8, ordered, DataType.Dictionary.UNSHARED);
    int[] indices = IntStream.range(0, ROWS).map(row -> (number + 1) * ROWS - 1 - row).toArray();
    return Streams.batchOf(DictionaryColumn.of(type, Column.ofInts(indices), words));
  }
}
