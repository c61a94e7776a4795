package io.arrowflux.rows;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.column.BatchBuilder;
import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.rows.mapping.Binding;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.Faults;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Seeded;
import io.arrowflux.testing.Streams;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;

/** Rows that go in runs, column by column, come out as those that go one by one. */
class RunsTest {
  record Flat(
      long id,
      int count,
      short small,
      double price,
      float weight,
      boolean buy,
      String name,
      Instant at,
      BigDecimal sum) {}

  /** An array can change, so these are never kept waiting. */
  @SuppressWarnings("ArrayRecordComponent")
  record WithArray(long id, byte[] bytes) {}

  record Narrow(int id) {}

  record Strict(long count) {}

  /** Every column of it is copied, so whole runs of it are made at once. */
  record Plain(long id, double price, String name) {
    Plain {
      if (name != null && name.equals("refused")) {
        throw new IllegalArgumentException("no such name");
      }
    }
  }

  private static final Rows<Flat> FLATS = Rows.of(Flat.class).withMaxWait(Duration.ofHours(1));

  @Seeded
  void batchesEndWhereTheyWouldRowByRow(long seed) {
    Random random = Sample.random(seed);
    List<Flat> rows = flats(random);
    int maxRows = 1 + random.nextInt(700);
    long maxBytes = 1L << random.nextInt(10, 22);

    List<RecordBatch> expected = new ArrayList<>();
    Binding binding = Rows.of(Flat.class).binding;
    for (int next = 0; next < rows.size(); ) {
      BatchBuilder batch = RecordBatch.builder(binding.schema());
      long bytes = 0;
      for (int first = next;
          next < rows.size() && next - first < maxRows && bytes < maxBytes;
          next++) {
        bytes += binding.writer().append(batch, rows.get(next));
      }
      expected.add(batch.build());
    }

    assertThat(
            Streams.all(
                FLATS.withMaxRows(maxRows).withMaxBytes(maxBytes).stream(Flux.fromIterable(rows))
                    .batches()))
        .isEqualTo(expected);
    assertThat(FLATS.toBatch(rows)).isEqualTo(RecordBatch.concat(expected));
  }

  @Seeded
  void aSliceReadsAsItsSingleRowsDo(long seed) {
    Random random = Sample.random(seed);
    RecordBatch whole = FLATS.toBatch(flats(random));
    int from = random.nextInt(whole.rowCount());
    RecordBatch slice = whole.slice(from, whole.rowCount() - from);
    List<Flat> expected =
        IntStream.range(0, slice.rowCount())
            .mapToObj(row -> FLATS.fromBatch(slice.slice(row, 1)).get(0))
            .toList();

    assertThat(FLATS.fromBatch(slice)).isEqualTo(expected);
    assertThat(Streams.all(Flux.just(slice).transform(FLATS.fromBatches()))).isEqualTo(expected);
  }

  @Seeded
  void theRowsBeforeOneThatDoesNotFitAreWritten(long seed) {
    Random random = Sample.random(seed);
    List<Flat> rows = flats(random);
    int bad = random.nextInt(rows.size());
    rows.set(bad, new Flat(0, 0, (short) 0, 0, 0, true, "bad", null, new BigDecimal("1e-30")));
    var written = new AtomicInteger();

    StepVerifier.create(
            FLATS.stream(Flux.fromIterable(rows))
                .batches()
                .doOnNext(batch -> written.addAndGet(batch.rowCount()))
                .then())
        .verifyErrorSatisfies(
            error ->
                assertThat(error).isInstanceOf(ArrowException.class).hasMessageContaining("sum"));
    assertThat(written).hasValue(bad);
  }

  @Seeded
  void theRowsBeforeOneThatItsConstructorRefusesAreRead(long seed) {
    Random random = Sample.random(seed);
    List<Flat> rows = flats(random);
    int bad = random.nextInt(rows.size());
    rows.set(bad, new Flat(0, 0, (short) 0, 0, 0, true, "refused", null, null));
    RecordBatch batch = FLATS.toBatch(rows);
    Rows<Plain> plains = Rows.of(Plain.class);

    StepVerifier.create(Flux.just(batch).transform(plains.fromBatches()))
        .expectNextSequence(
            IntStream.range(0, bad)
                .mapToObj(i -> plains.fromBatch(batch.slice(i, 1)).get(0))
                .toList())
        .verifyErrorSatisfies(
            error ->
                assertThat(error)
                    .isInstanceOf(ArrowException.class)
                    .hasRootCauseMessage("no such name"));
  }

  @Test
  void theRowsBeforeANullOrAnOverflowAreRead() {
    long[] values = LongStream.range(0, 600).map(i -> i == 300 ? Long.MAX_VALUE : i).toArray();
    var valid = new boolean[600];
    Arrays.fill(valid, 0, 400, true);
    RecordBatch batch =
        RecordBatch.of(
            Schema.of(
                Field.nullable("id", DataType.INT64), Field.nullable("count", DataType.INT64)),
            Column.ofLongs(values),
            Column.ofLongs(values).withValidity(valid));

    StepVerifier.create(Flux.just(batch).transform(Rows.of(Narrow.class).fromBatches()))
        .expectNextCount(300)
        .verifyError(ArrowException.class);
    StepVerifier.create(Flux.just(batch).transform(Rows.of(Strict.class).fromBatches()))
        .expectNextCount(400)
        .verifyError(ArrowException.class);
  }

  @ParameterizedTest
  @CsvSource({"1, 100000000", "100, 100000000", "8192, 100000000", "100, 1", "8192, 1"})
  void aSourceMayReuseAnArrayOnceItsRowIsEmitted(int maxRows, long maxWaitNanos) {
    byte[] reused = new byte[1];
    Rows<WithArray> rows =
        Rows.of(WithArray.class).withMaxRows(maxRows).withMaxWait(Duration.ofNanos(maxWaitNanos));
    Flux<WithArray> source =
        Flux.range(0, 20_000)
            .doOnNext(i -> reused[0] = i.byteValue())
            .map(i -> new WithArray(i, reused));

    Flux<RecordBatch> slowlyTaken =
        source.transform(rows.toBatches()).publishOn(Schedulers.single(), 1);

    List<WithArray> all = Streams.all(slowlyTaken.transform(rows.fromBatches()));
    assertThat(all).map(row -> (int) row.id).isEqualTo(IntStream.range(0, 20_000).boxed().toList());
    assertThat(all).allMatch(row -> row.bytes[0] == (byte) row.id);
  }

  @Test
  void rowsThatAreWrittenAsTheyComeAreStillHeldBackByASlowConsumer() {
    var made = new AtomicInteger();
    Flux<WithArray> source =
        Flux.generate(sink -> sink.next(new WithArray(made.getAndIncrement(), new byte[1])));
    Rows<WithArray> rows = Rows.of(WithArray.class).withMaxRows(10).withMaxWait(Duration.ofDays(1));

    StepVerifier.create(source.transform(rows.toBatches()), 300)
        .expectNextCount(300)
        .thenCancel()
        .verify(Streams.PATIENCE);

    assertThat(made).hasValueBetween(3_000, 3_000 + 10 + 256);
  }

  @Test
  void aRunThatIsNotCompleteGoesOutInTime() {
    Flux<Narrow> source = Flux.range(0, 100).map(Narrow::new).concatWith(Flux.never());

    StepVerifier.withVirtualTime(
            () -> Rows.of(Narrow.class).stream(source).batches().map(RecordBatch::rowCount))
        .thenAwait(Duration.ofMillis(100))
        .expectNext(100)
        .thenCancel()
        .verify(Streams.PATIENCE);
  }

  private static List<Flat> flats(Random random) {
    int oneIn = 1 << random.nextInt(12);
    String[] odd = {
      null, "", "é", "\ud83d\ude00", "?", "\u0141", "x".repeat(1 << random.nextInt(13))
    };
    List<Flat> rows = new ArrayList<>();
    for (int left = 1 + random.nextInt(1_200); left > 0; left--) {
      rows.add(
          new Flat(
              random.nextLong(),
              random.nextInt(),
              (short) random.nextInt(),
              random.nextDouble(),
              random.nextFloat(),
              random.nextBoolean(),
              random.nextInt(oneIn) == 0
                  ? odd[random.nextInt(odd.length)]
                  : "n" + random.nextInt(1_000),
              random.nextInt(oneIn) == 0 ? null : Instant.ofEpochMilli(random.nextInt()),
              BigDecimal.valueOf(random.nextInt(), 2)));
    }
    return rows;
  }

  @Test
  void halfOfASurrogatePairIsRefusedAndNotWrittenAsAQuestionMark() {
    record Named(String name) {}
    List<Named> run = Collections.nCopies(100, new Named("\ud83d"));

    Faults.assertMismatch(() -> Rows.of(Named.class).toBatch(run), "surrogate", "name");
  }
}
