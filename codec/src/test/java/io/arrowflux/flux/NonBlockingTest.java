package io.arrowflux.flux;

import static io.arrowflux.testing.Streams.NUMBERS;
import static io.arrowflux.testing.Streams.PATIENCE;
import static io.arrowflux.testing.Streams.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowStream;
import io.arrowflux.RebatchOptions;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.RandomTypes;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Streams;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.blockhound.BlockHound;
import reactor.blockhound.BlockingOperationError;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;

/** Each operator is subscribed to and drained on a thread that may not block. */
@Tag("blockhound")
class NonBlockingTest {
  private static final Flux<RecordBatch> SMALL_AND_LARGE =
      Flux.just(numbers(0, 10), numbers(0, 200_000));

  @TempDir Path folder;

  @BeforeAll
  static void install() {
    String fileChannel = "sun.nio.ch.FileChannelImpl"; // which BlockHound does not watch by itself
    BlockHound.install(
        builder ->
            builder
                .markAsBlocking(fileChannel, "write", "(Ljava/nio/ByteBuffer;)I")
                .markAsBlocking(fileChannel, "read", "(Ljava/nio/ByteBuffer;)I")
                .markAsBlocking(fileChannel, "read", "(Ljava/nio/ByteBuffer;J)I")
                .markAsBlocking(fileChannel, "size", "()J"));
  }

  @Test
  void blockingWouldBeNoticed() {
    Mono<Path> blocking = Mono.fromCallable(() -> Files.writeString(folder.resolve("probe"), "x"));

    StepVerifier.create(blocking.subscribeOn(Schedulers.parallel()))
        .expectError(BlockingOperationError.class)
        .verify(PATIENCE);
  }

  @ParameterizedTest
  @EnumSource
  void encodingAndDecodingNeverBlockEvenWhenACodecFirstLoads(Compression compression) {
    Flux<ByteBuffer> bytes =
        ArrowFlux.encode(
            NUMBERS, SMALL_AND_LARGE, EncodeOptions.defaults().withCompression(compression));

    assertThat(rows(ArrowFlux.decode(ArrowFlux.unframe(ArrowFlux.frames(bytes)), Streams.STRICT)))
        .isEqualTo(200_010);
  }

  @Test
  void reshapingEveryTypeNeverBlocks() {
    Schema schema =
        Schema.of(RandomTypes.everyKind().stream().map(type -> Field.nullable("c", type)).toList());
    Flux<ByteBuffer> file =
        ArrowFlux.encode(
            Sample.of(1, schema, 20, 20).stream(),
            EncodeOptions.defaults().withFormat(Format.FILE));
    RebatchOptions options = RebatchOptions.ofBytes(4_000).withMaxWait(Duration.ofMillis(1));

    assertThat(
            rows(
                ArrowFlux.decodeEach(
                    file,
                    in -> in.filter((batch, row) -> row % 2 == 0).rebatch(options).batches())))
        .isEqualTo(20);
  }

  @ParameterizedTest
  @EnumSource
  void pathsNeverBlock(Format format) {
    Path path = folder.resolve("numbers");
    Mono<Void> write =
        ArrowFlux.write(
            path,
            ArrowStream.of(NUMBERS, SMALL_AND_LARGE.publishOn(Schedulers.parallel())),
            EncodeOptions.defaults().withFormat(format).withCompression(Compression.LZ4));

    assertThat(rows(write.thenMany(ArrowFlux.read(path)))).isEqualTo(200_010);
    assertThat(
            rows(ArrowFlux.read(path).publishOn(Schedulers.parallel(), 1).takeUntil(first -> true)))
        .isEqualTo(10);
  }

  private static int rows(Flux<RecordBatch> batches) {
    return batches
        .subscribeOn(Schedulers.parallel())
        .publishOn(Schedulers.parallel(), 1)
        .reduce(0, (rows, batch) -> rows + batch.rowCount())
        .block(PATIENCE);
  }
}
