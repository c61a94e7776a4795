package io.arrowflux.flux;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowFlux;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.testing.Streams;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;

/**
 * A source that overwrites each chunk after {@code onNext}, as a pool does, behind many operators.
 */
class BorrowedChunksTest {
  private static final RecordBatch BATCH = Streams.numbers(0, 5_000);
  private static final byte[] BYTES = Streams.encode(BATCH, BATCH);

  static Stream<Named<UnaryOperator<Flux<ByteBuffer>>>> queues() {
    return Stream.of(
        chain("flatMap", bytes -> Flux.range(0, 1).hide().flatMap(i -> bytes)),
        chain("merge", bytes -> Flux.merge(bytes, Flux.never())),
        chain("flatMapSequential", bytes -> Flux.range(0, 1).hide().flatMapSequential(i -> bytes)),
        chain("flatMapIterable", bytes -> bytes.flatMapIterable(List::of)),
        chain("publishOn", bytes -> bytes.publishOn(Schedulers.parallel()).map(ByteBuffer::slice)),
        chain("limitRate", bytes -> bytes.limitRate(8)),
        chain("onBackpressureBuffer", Flux::onBackpressureBuffer),
        chain("share", Flux::share),
        chain("cache", Flux::cache),
        chain("switchMap", bytes -> Flux.range(0, 1).hide().switchMap(i -> bytes)),
        chain("switchOnFirst", bytes -> bytes.switchOnFirst((first, all) -> all)),
        chain("zip", bytes -> bytes.zipWith(Flux.range(0, 9_999), (chunk, i) -> chunk)),
        chain("Sinks.Many", bytes -> bytes.window(4).concatMap(window -> window)),
        chain("delayElements", bytes -> bytes.delayElements(Duration.ofMillis(1))),
        chain("concatMap", bytes -> bytes.concatMap(Mono::just)),
        chain("concatMap", bytes -> bytes.buffer(4).concatMap(Flux::fromIterable)),
        chain("flatMapMany", bytes -> bytes.collectList().flatMapMany(Flux::fromIterable)),
        chain("limitRate", bytes -> Flux.range(0, 1).hide().concatMap(i -> bytes.limitRate(8))),
        chain(
            "Flux.create",
            bytes ->
                Flux.create(sink -> bytes.subscribe(sink::next, sink::error, sink::complete))));
  }

  static Stream<Named<UnaryOperator<Flux<ByteBuffer>>>> harmless() {
    return Stream.of(
        chain("none", bytes -> bytes),
        chain(
            "map and filter",
            bytes -> bytes.map(ByteBuffer::slice).filter(ByteBuffer::hasRemaining)),
        chain("timeout and retry", bytes -> bytes.timeout(Streams.PATIENCE).retry(1)),
        chain("subscribeOn", bytes -> bytes.subscribeOn(Schedulers.parallel())),
        chain(
            "concatMap of sources",
            bytes -> Flux.range(0, 1).publishOn(Schedulers.parallel()).concatMap(i -> bytes)),
        chain(
            "flatMapMany of a source",
            bytes -> Mono.delay(Duration.ofMillis(1)).flatMapMany(i -> bytes)),
        chain(
            "a copy before the queue",
            bytes ->
                bytes
                    .map(chunk -> ByteBuffer.allocate(chunk.remaining()).put(chunk).flip())
                    .limitRate(8)));
  }

  @ParameterizedTest
  @MethodSource("queues")
  void aQueueIsRefusedBeforeAnyBatch(UnaryOperator<Flux<ByteBuffer>> chain, TestInfo test) {
    String operator = test.getDisplayName().replaceAll(".*[ =]", "");

    StepVerifier.create(ArrowFlux.decode(chain.apply(recycled())))
        .expectErrorSatisfies(
            error ->
                assertThat(error)
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContainingAll(operator, "copyOf"))
        .verify(Streams.PATIENCE);
  }

  @ParameterizedTest
  @MethodSource("harmless")
  void otherOperatorsGiveTheRightValues(UnaryOperator<Flux<ByteBuffer>> chain) {
    assertThat(
            Streams.all(
                ArrowFlux.decode(chain.apply(recycled())).delayElements(Duration.ofMillis(2))))
        .containsExactly(BATCH, BATCH);
  }

  @Test
  void aLaterStreamIsCheckedToo() {
    StepVerifier.create(ArrowFlux.decode(recycled().concatWith(recycled().limitRate(8))))
        .expectNext(BATCH, BATCH)
        .expectError(IllegalStateException.class)
        .verify(Streams.PATIENCE);
  }

  @Test
  void chunksThatNeverChangeMayWait(@TempDir Path folder) throws IOException {
    ByteBuffer direct = ByteBuffer.allocateDirect(BYTES.length).put(BYTES).flip();
    ByteBuffer slice = ByteBuffer.wrap(Arrays.copyOf(BYTES, 1 << 20)).slice(0, BYTES.length);
    ByteBuffer mapped;
    try (FileChannel file = FileChannel.open(Files.write(folder.resolve("a"), BYTES))) {
      mapped = file.map(FileChannel.MapMode.READ_ONLY, 0, BYTES.length).slice();
    }

    assertThat(Streams.all(ArrowFlux.decode(Flux.just(slice, mapped).hide().limitRate(8))))
        .hasSize(4);
    assertThat(
            Streams.all(
                ArrowFlux.decode(
                    Flux.just(direct).hide().limitRate(8),
                    DecodeOptions.defaults().withZeroCopy(true))))
        .containsExactly(BATCH, BATCH);
  }

  private static Flux<ByteBuffer> recycled() {
    ByteBuffer pooled = ByteBuffer.allocateDirect(1024);
    return Flux.<ByteBuffer, Integer>generate(
            () -> 0,
            (at, sink) -> {
              int count = Math.min(pooled.capacity(), BYTES.length - at);
              if (count == 0) {
                sink.complete();
              } else {
                sink.next(pooled.clear().put(BYTES, at, count).flip().slice());
                pooled.clear().put(new byte[pooled.capacity()]);
              }
              return at + count;
            })
        .hide();
  }

  private static Named<UnaryOperator<Flux<ByteBuffer>>> chain(
      String name, UnaryOperator<Flux<ByteBuffer>> operators) {
    return Named.of(name, operators);
  }
}
