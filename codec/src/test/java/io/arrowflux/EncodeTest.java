package io.arrowflux;

import static io.arrowflux.testing.Streams.NUMBERS;
import static io.arrowflux.testing.Streams.PATIENCE;
import static io.arrowflux.testing.Streams.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.handmade.Outcome;
import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.Chunker;
import io.arrowflux.testing.Faults;
import io.arrowflux.testing.Streams;
import io.arrowflux.testing.Wire;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;
import reactor.test.publisher.TestPublisher;

class EncodeTest {
  private static final RecordBatch A = numbers(0, 3);
  private static final ByteBuffer SCHEMA = ArrowEncoder.create(NUMBERS).start().get(0);
  private static final ByteBuffer BATCH = ByteBuffer.wrap(ArrowMessages.encodeBatch(A));
  private static final ByteBuffer END = ByteBuffer.wrap(new byte[] {-1, -1, -1, -1, 0, 0, 0, 0});

  private final TestPublisher<RecordBatch> source = TestPublisher.create();

  @Test
  void theSchemaGoesOutAtOnceAndEachBatchAsItComes() {
    StepVerifier.create(ArrowFlux.encode(NUMBERS, source))
        .expectNext(SCHEMA)
        .then(() -> source.assertMaxRequested(1).next(A))
        .expectNext(BATCH)
        .then(source::complete)
        .expectNext(END)
        .expectComplete()
        .verify(PATIENCE);
  }

  @Test
  void noBatchIsRequestedWhileChunksArePending() {
    StepVerifier.create(ArrowFlux.encode(NUMBERS, source), 1)
        .expectNext(SCHEMA)
        .then(source::assertWasNotRequested)
        .thenRequest(3)
        .then(() -> source.next(numbers(0, 100_000)))
        .expectNextCount(3)
        .then(() -> source.assertMaxRequested(0))
        .thenCancel()
        .verify(PATIENCE);
    source.assertCancelled();
  }

  @Test
  void aFailedSourceGetsTheFailureMarkerInPlaceOfTheEnd() {
    StepVerifier.create(
            ArrowFlux.encode(NUMBERS, Flux.just(A).concatWith(Mono.error(new IOException("gone")))))
        .expectNext(SCHEMA, BATCH, ArrowMessages.failureMarker())
        .expectErrorMessage("gone")
        .verify(PATIENCE);
  }

  @Test
  void aBatchOfAnotherSchemaIsAnErrorThatNamesTheDifference() {
    RecordBatch narrow =
        RecordBatch.builder(Schema.of(Field.required("n", DataType.INT32))).build();

    StepVerifier.create(ArrowFlux.encode(NUMBERS, source))
        .then(() -> source.next(A, narrow))
        .expectNext(SCHEMA, BATCH, ArrowMessages.failureMarker())
        .expectErrorSatisfies(
            error ->
                Faults.assertFault(error, ArrowException.Kind.MISMATCH, "n: int64", "n: int32"))
        .verify(PATIENCE);
    source.assertCancelled();
  }

  @Test
  void theStreamsOwnMetadataNeedNotMatchTheBatches() {
    Schema tagged = NUMBERS.withMetadata(Metadata.of("k", "v"));

    assertThat(Streams.decode(Chunker.join(ArrowFlux.encode(tagged, Flux.just(A)))).get(0).schema())
        .isEqualTo(tagged);
  }

  @Test
  void withoutASchemaTheFirstBatchGivesIt() {
    assertThat(Chunker.join(ArrowFlux.encode(Flux.just(A)))).isEqualTo(Streams.encode(A));
    assertThat(
            ArrowMessages.decodeSchema(
                ByteBuffer.wrap(Chunker.join(ArrowFlux.encode(Flux.empty())))))
        .isEqualTo(Schema.of());
  }

  @Test
  void eachSubscriptionSendsItsOwnDictionaries() {
    RecordBatch words =
        Streams.batchOf(Column.of(DataType.dictionaryOf(DataType.INT8, DataType.UTF8), "a"));
    Flux<ByteBuffer> bytes = ArrowFlux.encode(Flux.just(words));

    assertThat(Wire.outline(Chunker.join(bytes.repeat(1))))
        .containsExactly("dictionary 1", "batch 1", "dictionary 1", "batch 1");
  }

  @Test
  void largeBatchesAreCompressedOnTheSchedulerInOrder() {
    var tasks = new AtomicInteger();
    EncodeOptions options =
        EncodeOptions.defaults()
            .withCompression(Compression.LZ4)
            .withScheduler(
                Schedulers.fromExecutor(
                    task -> {
                      tasks.incrementAndGet();
                      Schedulers.parallel().schedule(task);
                    }));
    RecordBatch[] batches = {A, numbers(0, 100_000), A};

    byte[] expected = Streams.encode(options, batches); // first, since it loads the library

    assertThat(Chunker.join(ArrowFlux.encode(Flux.just(batches), options))).isEqualTo(expected);
    assertThat(tasks).hasValue(1);
  }

  @Test
  void aSchedulerThatRefusesWorkIsAnError() {
    EncodeOptions options =
        EncodeOptions.defaults()
            .withCompression(Compression.LZ4)
            .withScheduler(
                Schedulers.fromExecutor(
                    task -> {
                      throw new RejectedExecutionException("full");
                    }));

    StepVerifier.create(ArrowFlux.encode(Flux.just(A, numbers(0, 100_000)), options).then())
        .expectError(RejectedExecutionException.class)
        .verify(PATIENCE);
  }

  @Test
  void aFailureBeforeTheFirstByteSendsNothing() {
    StepVerifier.create(ArrowFlux.encode(Flux.error(new IOException("gone"))))
        .expectErrorMessage("gone")
        .verify(PATIENCE);
  }

  @Test
  void theFailureMarkerFollowsBatchesThatAreStillBeingCompressed() {
    RecordBatch large = numbers(0, 500_000);
    Flux<RecordBatch> failing = Flux.just(large, large).concatWith(Mono.error(new IOException()));
    byte[] sent =
        Chunker.join(
            ArrowFlux.encode(
                    NUMBERS, failing, EncodeOptions.defaults().withCompression(Compression.ZSTD))
                .onErrorComplete());
    byte[] marker = Chunker.join(Flux.just(ArrowMessages.failureMarker()));

    Outcome.of(sent).assertRefusedAfter(2, ArrowException.Kind.TRUNCATED, "marked it as failed");
    // A program written for an earlier release adds the marker itself.
    Outcome.of(Streams.concat(sent, marker))
        .assertRefusedAfter(2, ArrowException.Kind.TRUNCATED, "marked it as failed");
  }
}
