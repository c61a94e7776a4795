package io.arrowflux;

import static io.arrowflux.testing.Streams.NUMBERS;
import static io.arrowflux.testing.Streams.PATIENCE;
import static io.arrowflux.testing.Streams.all;
import static io.arrowflux.testing.Streams.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.DataType;
import io.arrowflux.testing.Chunker;
import io.arrowflux.testing.Faults;
import io.arrowflux.testing.Streams;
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

class ScopedDecodeTest {
  private static final RecordBatch A = numbers(0, 3);
  private static final RecordBatch B = numbers(3, 3);
  private static final RecordBatch WORDS =
      Streams.batchOf(Column.of(DataType.dictionaryOf(DataType.INT8, DataType.UTF8), "a"));
  private static final byte[] MIXED =
      Streams.concat(
          Streams.encode(A, B), Streams.encode(A), Streams.encode(WORDS), Streams.encode(B));

  private final TestPublisher<ByteBuffer> source = TestPublisher.create();

  @Test
  void theSchemaIsGivenWithoutAFurtherByteAndTheScopesEndCancelsTheSource() {
    StepVerifier.create(ArrowFlux.decode(source, in -> Mono.just(in.schema())))
        .then(() -> source.next(ByteBuffer.wrap(ArrowMessages.encodeSchema(NUMBERS))))
        .expectNext(NUMBERS)
        .expectComplete()
        .verify(PATIENCE);
    source.assertCancelled();
  }

  @Test
  void aStreamWithoutBatchesKeepsItsSchemaThroughAChain() {
    Flux<ByteBuffer> empty = ArrowFlux.encode(NUMBERS, Flux.empty());
    Flux<ByteBuffer> relayed =
        ArrowFlux.decode(empty, in -> ArrowFlux.encode(in.select("n").rebatch(10)));

    assertThat(Chunker.join(relayed)).isEqualTo(Chunker.join(empty));
  }

  @Test
  void cancellingBeforeTheSchemaReachesTheSource() {
    ArrowFlux.decode(source, ArrowStream::batches).subscribe().dispose();

    source.assertWasCancelled();
  }

  @Test
  void aScopeThatThrowsCancelsTheSource() {
    StepVerifier.create(ArrowFlux.decode(source, in -> in.select("absent").batches()))
        .then(() -> source.next(ByteBuffer.wrap(Streams.encode(A))))
        .expectError(ArrowException.class)
        .verify(PATIENCE);
    source.assertCancelled();
  }

  @Test
  void theBatchesMayBeSubscribedToLaterAndElsewhere() {
    assertThat(
            all(
                ArrowFlux.decode(
                    Chunker.OVERWRITING.cut(Streams.encode(A, B)),
                    in -> in.batches().subscribeOn(Schedulers.parallel()))))
        .containsExactly(A, B);
  }

  @Test
  void theBatchesCanBeReadOnceAndOnlyWithinTheScope() {
    Flux<ByteBuffer> bytes = Chunker.WHOLE.cut(Streams.encode(A));
    ArrowStream escaped = all(ArrowFlux.decode(bytes, Mono::just)).get(0);

    assertThatIllegalStateException()
        .isThrownBy(() -> all(escaped.batches()))
        .withMessageContaining("scope");
    assertThatIllegalStateException()
        .isThrownBy(() -> all(ArrowFlux.decode(bytes, in -> in.batches().repeat(1))))
        .withMessageContaining("once");
  }

  @ParameterizedTest
  @EnumSource
  void equalSchemasContinueAndAnotherIsAnError(Chunker chunker) {
    StepVerifier.create(ArrowFlux.decode(chunker.cut(MIXED)))
        .expectNext(A, B, A)
        .expectErrorSatisfies(
            error -> Faults.assertFault(error, ArrowException.Kind.MISMATCH, "decodeEach"))
        .verify(PATIENCE);
  }

  @ParameterizedTest
  @EnumSource
  void decodeEachGivesEachSchemaItsTurn(Chunker chunker) {
    assertThat(all(ArrowFlux.decodeEach(chunker.cut(MIXED), in -> in.batches().collectList())))
        .containsExactly(List.of(A, B, A), List.of(WORDS), List.of(B));
  }

  @Test
  void decodeEachSkipsWhatAScopeLeaves() {
    Flux<ByteBuffer> bytes = Chunker.RANDOM.cut(MIXED);

    assertThat(all(ArrowFlux.decodeEach(bytes, in -> in.batches().take(1))))
        .containsExactly(A, WORDS, B);
    assertThat(all(ArrowFlux.decodeEach(bytes, in -> Mono.just(in.schema()))))
        .containsExactly(NUMBERS, WORDS.schema(), NUMBERS);
  }

  @Test
  void decodeEachHonoursDemandAndCancellationAcrossStreams() {
    StepVerifier.create(ArrowFlux.decodeEach(source, ArrowStream::batches), 3)
        .then(() -> source.next(ByteBuffer.wrap(MIXED)))
        .expectNext(A, B, A)
        .thenRequest(1)
        .expectNext(WORDS)
        .thenCancel()
        .verify(PATIENCE);
    source.assertCancelled();
  }

  @Test
  void decodeEachReportsAFaultAmongSkippedBatches() {
    Flux<ByteBuffer> cut = Chunker.WHOLE.cut(Arrays.copyOf(MIXED, MIXED.length - 20));

    StepVerifier.create(ArrowFlux.decodeEach(cut, in -> Mono.just(in.schema())))
        .expectNextCount(3)
        .expectError(ArrowException.class)
        .verify(PATIENCE);
  }
}
