package io.arrowflux;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.arrowflux.column.Column;
import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.column.DictionaryColumn;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.Allocations;
import io.arrowflux.testing.Plain;
import io.arrowflux.testing.Streams;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;

/**
 * Dictionaries count toward every limit in bytes, and a part of a batch pays only for what it uses.
 */
class DictionaryCostTest {
  private static final DataType.Dictionary WORDS =
      DataType.dictionaryOf(DataType.INT32, DataType.UTF8);
  private static final Schema SCHEMA = Schema.of(Field.nullable("c", WORDS));
  private static final int MIB = 1 << 20;

  @Test
  void aDictionaryCountsOnceAtAnyDepth() {
    Column words = encoded(words("w", 10_000), 0, 10);
    ColumnBuilder lists = ColumnBuilder.of(DataType.listOf(WORDS));
    lists.child(0).appendRows(words, 0, 10);
    RecordBatch twice =
        Streams.batchOf(words.slice(0, 1))
            .withColumn(Field.nullable("l", DataType.listOf(WORDS)), lists.endValue().build());

    assertThat(words.byteSize()).isGreaterThan(110_000);
    assertThat(twice.column("l").byteSize()).isGreaterThan(110_000);
    assertThat(twice.byteSize()).isCloseTo(words.byteSize(), within(100L));
  }

  @Test
  void aStalledSubscriberIsChargedForEachNewDictionaryAndNotForASharedOne() {
    Column shared = words("w", 10_000);

    assertThat(takenForAStalledSubscriber(i -> encoded(words("w" + i, 10_000), 0, 10)))
        .isBetween(5L, 10L);
    assertThat(takenForAStalledSubscriber(i -> encoded(shared, 0, 10))).isEqualTo(300);
  }

  @Test
  void aStalledPartitionHoldsOnlyTheValuesThatItUses() {
    Flux<RecordBatch> source =
        Flux.range(0, 50).map(i -> Streams.batchOf(encoded(words("w" + i, 10_000), 0, 10)));
    Flux<RecordBatch> parts =
        ArrowStream.of(SCHEMA, source)
            .partition(Partitioning.byHash(1, "c"))
            .flatMap(part -> part.stream().batches());

    assertThat(Streams.all(parts))
        .allSatisfy(part -> assertThat(part.byteSize()).isLessThan(1_000));
  }

  @ParameterizedTest
  @CsvSource({"true, 10000, 100", "false, 10000, 10000", "false, 10000, 10", "true, 200000, 5000"})
  void rebatchingKeepsItsLimitAndFillsIt(boolean share, int values, int rows) {
    Column shared = words("w", values);
    List<RecordBatch> source =
        IntStream.range(0, 60)
            .mapToObj(
                i ->
                    Streams.batchOf(
                        encoded(share ? shared : words("w" + i, values), i * rows, rows)))
            .toList();

    List<RecordBatch> result =
        Streams.all(
            ArrowStream.of(SCHEMA, Flux.fromIterable(source))
                .rebatch(RebatchOptions.ofBytes(MIB))
                .batches());

    assertThat(result).allSatisfy(batch -> assertThat(batch.byteSize()).isLessThanOrEqualTo(MIB));
    assertThat(result.size()).isLessThanOrEqualTo(1 + 60 * rows * 30 / MIB);
    assertThat(Plain.rows(result)).isEqualTo(Plain.rows(source));
  }

  @Test
  void partitionsTakeBytesInProportionToTheKeys() {
    ToLongFunction<Integer> written =
        keys ->
            Streams.batchOf(encoded(words("w", keys), 0, keys)).partition("c").stream()
                .mapToLong(part -> Streams.encode(part).length)
                .sum();

    assertThat(written.applyAsLong(10_000)).isLessThan(11 * written.applyAsLong(1_000));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void conformingBatchByBatchDoesWorkInProportionToTheRows(boolean ordered) {
    var from = new DataType.Dictionary(DataType.INT32, DataType.UTF8, ordered, 0);
    Schema wanted =
        Schema.of(
            Field.nullable(
                "c", new DataType.Dictionary(DataType.INT64, DataType.LARGE_UTF8, ordered, 0)));
    ToLongFunction<Integer> work =
        rows -> {
          RecordBatch all =
              Streams.batchOf(
                  DictionaryColumn.of(
                      from, Column.ofInts(IntStream.range(0, rows).toArray()), words("w", rows)));
          return Allocations.of(
              () ->
                  IntStream.range(0, rows / 100)
                      .forEach(i -> all.slice(100 * i, 100).conformTo(wanted)));
        };

    long small = work.applyAsLong(10_000);
    assertThat(work.applyAsLong(100_000)).isLessThan(15 * small);
  }

  private static long takenForAStalledSubscriber(IntFunction<Column> columns) {
    var taken = new AtomicLong();
    Flux<RecordBatch> source =
        Flux.range(0, 300)
            .map(i -> Streams.batchOf(columns.apply(i)))
            .doOnNext(batch -> taken.incrementAndGet());
    Broadcast broadcast = ArrowStream.of(SCHEMA, source).broadcast();
    var unused = broadcast.stream(MIB, Broadcast.WhenSlow.WAIT);
    broadcast.stream().batches().subscribe();
    return taken.get();
  }

  private static Column words(String prefix, int count) {
    return Column.of(
        DataType.UTF8,
        IntStream.range(0, count).mapToObj(i -> prefix + "-" + (100_000 + i)).toArray());
  }

  private static Column encoded(Column words, int first, int rows) {
    return DictionaryColumn.of(
        WORDS,
        Column.ofInts(IntStream.range(first, first + rows).map(i -> i % words.length()).toArray()),
        words);
  }
}
