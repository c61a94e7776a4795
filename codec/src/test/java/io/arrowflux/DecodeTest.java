package io.arrowflux;

import static io.arrowflux.testing.Streams.PATIENCE;
import static io.arrowflux.testing.Streams.all;
import static io.arrowflux.testing.Streams.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.Chunker;
import io.arrowflux.testing.Faults;
import io.arrowflux.testing.Streams;
import io.arrowflux.testing.Wire;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;
import reactor.test.publisher.TestPublisher;
import reactor.util.context.Context;

class DecodeTest {
  private static final RecordBatch A = numbers(0, 3);
  private static final RecordBatch B = numbers(3, 3);
  private static final byte[] BYTES = Streams.encode(A, B);
  private static final DecodeOptions ZERO_COPY = DecodeOptions.defaults().withZeroCopy(true);

  private final TestPublisher<ByteBuffer> source = TestPublisher.create();

  @Test
  void chunksAreRequestedOneAtATimeAndOnlyUnderDemand() {
    StepVerifier.create(ArrowFlux.decode(source), 0)
        .then(source::assertWasNotRequested)
        .thenRequest(1)
        .then(() -> source.assertMinRequested(1).assertMaxRequested(1).next(ByteBuffer.wrap(BYTES)))
        .expectNext(A)
        .then(() -> source.assertMaxRequested(0))
        .thenRequest(1)
        .expectNext(B)
        .then(() -> source.assertMaxRequested(0).complete())
        .expectComplete()
        .verify(PATIENCE);
  }

  @Test
  void aBatchIsDeliveredWithItsLastByte() {
    int end = (int) Streams.frames(BYTES).get(2).offset();

    StepVerifier.create(ArrowFlux.decode(source))
        .then(() -> source.next(ByteBuffer.wrap(BYTES, 0, end)))
        .expectNext(A)
        .thenCancel()
        .verify(PATIENCE);
    source.assertCancelled();
  }

  @Test
  void theSourcesErrorWaitsBehindTheBatchesBeforeIt() {
    var failure = new IOException("gone");

    StepVerifier.create(
            ArrowFlux.decode(Chunker.WHOLE.cut(BYTES).concatWith(Mono.error(failure))), 1)
        .expectNext(A)
        .thenRequest(1)
        .expectNext(B)
        .thenRequest(1)
        .expectErrorMatches(failure::equals)
        .verify(PATIENCE);
  }

  @Test
  void stoppingAtTheEndMarkerDoesNotWaitForTheSource() {
    StepVerifier.create(
            ArrowFlux.decode(source, DecodeOptions.defaults().withStopAtEndMarker(true)))
        .then(() -> source.next(ByteBuffer.wrap(Streams.concat(BYTES, new byte[] {1, 2, 3}))))
        .expectNext(A, B)
        .expectComplete()
        .verify(PATIENCE);
    source.assertCancelled();
  }

  @Test
  void theEndMarkerIsOptionalUnlessRequired() {
    byte[] foreign = Streams.unpromised(BYTES);
    Flux<ByteBuffer> unmarked = Chunker.WHOLE.cut(Arrays.copyOf(foreign, foreign.length - 8));

    assertThat(all(ArrowFlux.decode(unmarked))).containsExactly(A, B);
    StepVerifier.create(
            ArrowFlux.decode(unmarked, DecodeOptions.defaults().withRequireEndMarker(true)))
        .expectNext(A, B)
        .expectErrorSatisfies(
            error -> Faults.assertFault(error, ArrowException.Kind.TRUNCATED, "end"))
        .verify(PATIENCE);
  }

  @Test
  void eachSubscriptionHasItsOwnStateAndNoPositionMoves() {
    List<ByteBuffer> chunks = all(Chunker.cut(BYTES, 7));
    for (DecodeOptions options : List.of(DecodeOptions.defaults(), ZERO_COPY)) {
      Flux<RecordBatch> batches = ArrowFlux.decode(Flux.fromIterable(chunks), options);

      assertThat(all(batches.zipWith(batches, 1, (x, y) -> List.of(x, y))))
          .containsExactly(List.of(A, A), List.of(B, B));
      assertThat(all(batches.take(1).repeat(1))).containsExactly(A, A);
    }
    assertThat(Chunker.join(Flux.fromIterable(chunks))).isEqualTo(BYTES);
  }

  @ParameterizedTest
  @EnumSource
  void aSourceThatOverwritesItsBufferCorruptsNothing(Compression compression) {
    RecordBatch[] batches = {A, numbers(0, 100_000), B, A, B, numbers(5, 1_000)};
    byte[] bytes = Streams.encode(EncodeOptions.defaults().withCompression(compression), batches);

    assertThat(
            all(
                ArrowFlux.decode(Chunker.OVERWRITING.cut(bytes))
                    .publishOn(Schedulers.parallel(), 1)))
        .containsExactly(batches);
  }

  @Test
  void onlyZeroCopySharesTheInput() {
    ByteBuffer heap = ByteBuffer.wrap(BYTES.clone());
    for (ByteBuffer input :
        List.of(heap, ByteBuffer.allocateDirect(BYTES.length).put(BYTES).flip())) {
      RecordBatch copied = all(ArrowFlux.decode(Mono.just(input))).get(1);
      RecordBatch shared = all(ArrowFlux.decode(Mono.just(input), ZERO_COPY)).get(1);
      input.put(BYTES.length - 8 - 64, (byte) 99);

      assertThat(copied.column(0).getLong(0)).isEqualTo(3);
      assertThat(shared.column(0).getLong(0)).isEqualTo(99);
    }
  }

  @Test
  void manyChunksAndBatchesNeedNoDeepStack() {
    Flux<ByteBuffer> bytes = ArrowFlux.encode(Flux.just(A).repeat(19_999));

    assertThat(ArrowFlux.decode(bytes).count().block(PATIENCE)).isEqualTo(20_000);
  }

  @Test
  void theContextReachesTheSourceThroughEveryOperator() {
    Flux<ByteBuffer> bytes =
        Flux.deferContextual(context -> Chunker.WHOLE.cut(context.get(byte[].class)));
    Flux<ByteBuffer> relayed = ArrowFlux.decode(bytes, in -> ArrowFlux.encode(in.rebatch(3)));

    assertThat(all(ArrowFlux.decode(relayed).contextWrite(Context.of(byte[].class, BYTES))))
        .containsExactly(A, B);
  }

  @Test
  void columnsThatAreNotSelectedAreNeitherDecompressedNorChecked() {
    Schema schema =
        Schema.of(Field.required("broken", DataType.UTF8), Field.required("kept", DataType.INT64));
    RecordBatch batch = RecordBatch.builder(schema).addRow("x".repeat(500), 7).build();
    for (Compression compression : Compression.values()) {
      byte[] bytes = Streams.encode(EncodeOptions.defaults().withCompression(compression), batch);
      Frame frame = Streams.frames(bytes).get(1);
      int body = (int) frame.offset() + 8 + frame.metadata().remaining();
      int damaged =
          body + (compression == Compression.NONE ? 0 : Wire.buffers(frame).get(2).offset() + 8);
      Arrays.fill(bytes, damaged, damaged + 4, (byte) 0x7f);

      assertThat(
              all(ArrowFlux.decode(Chunker.WHOLE.cut(bytes), Streams.STRICT.withColumns("kept"))))
          .containsExactly(batch.select(1));
      StepVerifier.create(ArrowFlux.decode(Chunker.WHOLE.cut(bytes)))
          .expectError(ArrowException.class)
          .verify(PATIENCE);
    }
  }

  @Test
  void selectingAnUnknownColumnListsTheColumns() {
    Faults.assertMismatch(
        () ->
            all(
                ArrowFlux.decode(
                    Chunker.WHOLE.cut(BYTES), DecodeOptions.defaults().withColumns("m"))),
        "\"m\"",
        "[n]");
  }
}
