package io.arrowflux.flux;

import static io.arrowflux.testing.Streams.NUMBERS;
import static io.arrowflux.testing.Streams.PATIENCE;
import static io.arrowflux.testing.Streams.all;
import static io.arrowflux.testing.Streams.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowStream;
import io.arrowflux.RebatchOptions;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.testing.Chunker;
import io.arrowflux.testing.Streams;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;
import reactor.test.publisher.TestPublisher;
import reactor.test.subscriber.TestSubscriber;
import reactor.test.util.RaceTestUtils;

/** Signals from several threads at once: nothing is lost, repeated, reordered or left running. */
class RaceTest {
  private static final int ROUNDS = 300;
  private static final RecordBatch A = numbers(0, 2);
  private static final RecordBatch B = numbers(2, 2);

  /** The operators, each from a source of its own input to batches. */
  enum Operator {
    DECODE,
    DECODE_ZERO_COPY,
    SCOPED,
    EACH,
    ENCODE,
    REBATCH;

    Flux<RecordBatch> apply(Flux<RecordBatch> batches) {
      Flux<ByteBuffer> streams = batches.map(batch -> ByteBuffer.wrap(Streams.encode(batch)));
      return switch (this) {
        case DECODE -> ArrowFlux.decode(streams);
        case DECODE_ZERO_COPY ->
            ArrowFlux.decode(streams, DecodeOptions.defaults().withZeroCopy(true));
        case SCOPED -> ArrowFlux.decode(streams, ArrowStream::batches);
        case EACH -> ArrowFlux.decodeEach(streams, ArrowStream::batches);
        case ENCODE -> ArrowFlux.decode(ArrowFlux.encode(NUMBERS, batches));
        case REBATCH -> batches.transform(ArrowFlux.rebatch(RebatchOptions.ofRows(2)));
      };
    }
  }

  @ParameterizedTest
  @EnumSource
  void requestsRaceWithItemsAndTheEnd(Operator operator) {
    for (int round = 0; round < ROUNDS; round++) {
      Sinks.Many<RecordBatch> source = Sinks.many().unicast().onBackpressureBuffer();
      TestSubscriber<RecordBatch> subscriber = TestSubscriber.builder().initialRequest(0).build();
      operator.apply(source.asFlux()).subscribe(subscriber);

      RaceTestUtils.race(
          () -> {
            source.tryEmitNext(A).orThrow();
            source.tryEmitNext(B).orThrow();
            source.tryEmitError(new IOException("gone")).orThrow();
          },
          () -> subscriber.request(1),
          () -> subscriber.request(2));
      subscriber.block(PATIENCE);

      assertThat(subscriber.getReceivedOnNext()).containsExactly(A, B);
      assertThat(subscriber.expectTerminalError()).hasMessage("gone");
      assertThat(subscriber.getProtocolErrors()).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource
  void cancellationRacesWithAnItem(Operator operator) {
    for (int round = 0; round < ROUNDS; round++) {
      TestPublisher<RecordBatch> source = TestPublisher.create();
      TestSubscriber<RecordBatch> subscriber = TestSubscriber.create();
      operator.apply(source.flux()).subscribe(subscriber);

      RaceTestUtils.race(() -> source.next(A), subscriber::cancel);

      source.assertWasCancelled();
      assertThat(subscriber.isTerminated()).isFalse();
    }
  }

  @Test
  void theTimerRacesWithRowsAndRequests() {
    Flux<RecordBatch> made =
        Flux.range(0, 5_000)
            .map(n -> numbers(n, 1))
            .publishOn(Schedulers.boundedElastic(), 2)
            .transform(
                ArrowFlux.rebatch(RebatchOptions.ofRows(7).withMaxWait(Duration.ofNanos(20_000))))
            .publishOn(Schedulers.single(), 1);

    assertThat(RecordBatch.concat(all(made))).isEqualTo(numbers(0, 5_000));
  }

  @ParameterizedTest
  @EnumSource
  void offloadedWorkKeepsTheOrder(Compression compression) {
    List<RecordBatch> batches =
        IntStream.range(0, 24)
            .mapToObj(n -> numbers(n, n % 3 == 0 ? 20_000 : 5).select(0, 0))
            .toList();
    byte[] bytes =
        Chunker.join(
            ArrowFlux.encode(
                Flux.fromIterable(batches).publishOn(Schedulers.single(), 1),
                EncodeOptions.defaults().withCompression(compression)));

    for (int chunkSize : new int[] {10_000, bytes.length}) {
      Flux<ByteBuffer> chunks =
          Chunker.cut(bytes, chunkSize).subscribeOn(Schedulers.boundedElastic());
      assertThat(all(ArrowFlux.decode(chunks).publishOn(Schedulers.single(), 1)))
          .isEqualTo(batches);
    }
  }
}
