package io.arrowflux;

import static io.arrowflux.error.ArrowException.Kind.LIMIT_EXCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.Faults;
import io.arrowflux.testing.Plain;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Seeded;
import io.arrowflux.testing.Streams;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;

class PartitionTest {
  private static final Partitioning BY_N = Partitioning.byKey("n");

  @Seeded
  void byKeyEqualsGroupingPlainRows(long seed) {
    Field key = Field.nullable("key", DataType.runsOf(DataType.INT32, DataType.UTF8));
    Sample sample = Sample.of(seed, Sample.of(seed).schema().withField(key), 20, 0, 30);
    Map<List<Object>, List<List<Object>>> expected =
        sample.rows().stream()
            .collect(Collectors.groupingBy(row -> row.subList(row.size() - 1, row.size())));

    assertThat(rowsByKey(sample.stream().partition(Partitioning.byKey("key")))).isEqualTo(expected);
  }

  @Seeded
  void byHashEqualsPartitioningOneBatch(long seed) {
    Sample sample = Sample.of(seed, Sample.of(seed).schema(), 20, 0, 30);
    List<RecordBatch> expected = RecordBatch.concat(sample.batches()).partition(5, "f0");

    Map<List<Object>, List<List<Object>>> parts =
        rowsByKey(sample.stream().partition(Partitioning.byHash(5, "f0")));

    assertThat(parts).hasSize(5);
    parts.forEach(
        (key, rows) -> assertThat(rows).isEqualTo(Plain.rows(expected.get((int) key.get(0)))));
    assertThat(Plain.rows(expected)).containsExactlyInAnyOrderElementsOf(sample.rows());
  }

  /** The numbers are zlib.crc32 of the bytes in the manual's table, modulo 1,000. */
  @Test
  void theHashNeverChanges() {
    assertThat(partOf(DataType.UTF8_VIEW, "ABC")).isEqualTo(730);
    assertThat(partOf(DataType.INT8, 42)).isEqualTo(766);
    assertThat(partOf(DataType.FLOAT32, 42f)).isEqualTo(766);
    assertThat(partOf(new DataType.Decimal(5, 2), new BigDecimal("1.50"))).isEqualTo(521);
    assertThat(partOf(DataType.FLOAT64, 1.5)).isEqualTo(521);
    assertThat(partOf(DataType.DATE32, LocalDate.ofEpochDay(1))).isEqualTo(757);
    assertThat(partOf(DataType.BOOL, null)).isEqualTo(757);
  }

  @Test
  void moreKeysThanSubscribersWaitWithinTheBound() {
    Flux<Long> counts =
        numbers(20).partition(BY_N).concatMap(part -> part.stream().batches().count());

    assertThat(Streams.all(counts)).hasSize(500).containsOnly(20L);
  }

  @Test
  void andFailClearlyPastIt() {
    StepVerifier.create(
            numbers(Long.MAX_VALUE)
                .partition(BY_N.withMaxWaitingBytes(1 << 20))
                .flatMap(part -> part.stream().batches().then(), 8))
        .expectErrorSatisfies(
            error -> Faults.assertFault(error, LIMIT_EXCEEDED, "492 partitions that nobody"))
        .verify(Streams.PATIENCE);
  }

  @Test
  void tooManyKeysFail() {
    StepVerifier.create(numbers(1).partition(BY_N.withMaxKeys(3)))
        .expectNextCount(3)
        .expectErrorSatisfies(error -> Faults.assertFault(error, LIMIT_EXCEEDED, "maxKeys"))
        .verify(Streams.PATIENCE);
  }

  @Test
  void aStalledPartitionStopsTheSourceAtTheBoundAndCancellingAllCancelsIt() {
    var taken = new AtomicInteger();
    var cancelled = new CompletableFuture<Boolean>();
    ArrowStream counted =
        numbers(Long.MAX_VALUE)
            .transform(
                all ->
                    all.doOnNext(batch -> taken.incrementAndGet())
                        .doOnCancel(() -> cancelled.complete(true)));

    Disposable consumer =
        counted
            .partition(Partitioning.byHash(2, "n").withMaxWaitingBytes(100_000))
            .flatMap(
                part ->
                    part.stream()
                        .batches()
                        .concatMap(
                            batch -> part.key().equals(List.of(0)) ? Mono.never() : Mono.empty(),
                            0))
            .subscribe();

    assertThat(taken).hasValueBetween(30, 60);
    consumer.dispose();
    assertThat(cancelled).succeedsWithin(Streams.PATIENCE);
  }

  @Test
  void partitionsByHashKeepTheSchemaWithNoBatches() {
    Flux<Schema> schemas =
        numbers(0).partition(Partitioning.byHash(3, "n")).map(part -> part.stream().schema());

    assertThat(Streams.all(schemas)).hasSize(3).containsOnly(Streams.NUMBERS);
  }

  @Test
  void subscribersOnOtherThreadsLoseNoRow() {
    Flux<Integer> rows =
        numbers(300)
            .partition(Partitioning.byHash(8, "n").withMaxWaitingBytes(50_000))
            .flatMap(
                part ->
                    part.stream()
                        .batches()
                        .publishOn(Schedulers.parallel(), 1)
                        .map(RecordBatch::rowCount));

    assertThat(rows.reduce(0, Integer::sum).block(Streams.PATIENCE)).isEqualTo(300 * 500);
  }

  private static ArrowStream numbers(long batches) {
    RecordBatch batch = Streams.numbers(0, 500);
    return ArrowStream.of(
        Streams.NUMBERS, Flux.<RecordBatch>generate(sink -> sink.next(batch)).take(batches));
  }

  private static int partOf(DataType type, Object value) {
    return Streams.batchOf(Column.of(type, value)).partition(1_000, "c").stream()
        .map(RecordBatch::rowCount)
        .toList()
        .indexOf(1);
  }

  private static Map<List<Object>, List<List<Object>>> rowsByKey(Flux<Partition> parts) {
    return parts
        .flatMap(
            part ->
                ArrowFlux.decode(ArrowFlux.encode(part.stream()), Streams.STRICT)
                    .collectList()
                    .map(batches -> Map.entry(part.key(), Plain.rows(batches))))
        .collectMap(Map.Entry::getKey, Map.Entry::getValue)
        .block(Streams.PATIENCE);
  }
}
