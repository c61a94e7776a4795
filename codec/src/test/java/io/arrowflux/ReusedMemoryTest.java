package io.arrowflux;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.column.Layouts;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.rows.Rows;
import io.arrowflux.testing.Chunker;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Seeded;
import io.arrowflux.testing.Streams;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/** Our own operators keep what they need of a batch whose memory is reused. */
class ReusedMemoryTest {
  private static final DecodeOptions REUSING = DecodeOptions.defaults().withReusedMemory(true);
  private static final Duration SLOW = Duration.ofMillis(1);
  private static final List<RecordBatch> BATCHES =
      IntStream.range(0, 12).mapToObj(i -> Streams.numbers(20_000L * i, 20_000)).toList();
  private static final byte[] BYTES = Streams.encode(BATCHES.toArray(RecordBatch[]::new));

  record Row(long n) {}

  static Stream<Named<Function<ArrowStream, Flux<RecordBatch>>>> operators() {
    Rows<Row> rows = Rows.of(Row.class);
    return Stream.of(
        Named.of("plain encode", in -> ArrowFlux.decode(ArrowFlux.encode(in).delayElements(SLOW))),
        Named.of(
            "compressing encode",
            in ->
                ArrowFlux.decode(
                    ArrowFlux.encode(
                        in, EncodeOptions.defaults().withCompression(Compression.ZSTD)))),
        Named.of(
            "frames", in -> ArrowFlux.decodeFrames(ArrowFlux.encodeFrames(in).delayElements(SLOW))),
        Named.of("rebatch", in -> in.select("n").rebatch(50_000).batches()),
        Named.of("broadcast", in -> in.broadcast().stream().batches().delayElements(SLOW)),
        Named.of(
            "partition",
            in ->
                in.partition(Partitioning.byHash(1, "n"))
                    .flatMap(part -> part.stream().batches().delayElements(SLOW))),
        Named.of(
            "rows",
            in -> rows.stream(rows.fromStream(in).publishOn(Schedulers.parallel())).batches()));
  }

  @ParameterizedTest
  @MethodSource("operators")
  void everyRowArrives(Function<ArrowStream, Flux<RecordBatch>> operator) {
    List<RecordBatch> received =
        Streams.all(ArrowFlux.decode(Chunker.cut(BYTES, 50_000), REUSING, operator));

    assertThat(RecordBatch.concat(received).firstDifference(RecordBatch.concat(BATCHES))).isEmpty();
  }

  @Seeded
  void everyLayoutIsKept(long seed) {
    Sample sample = Sample.of(seed);
    Flux<RecordBatch> kept =
        ArrowFlux.decode(Chunker.WHOLE.cut(sample.encode()), REUSING)
            .map(batch -> Layouts.keepable(Layouts.map(batch, layout -> layout)));

    assertThat(Streams.all(kept)).isEqualTo(sample.batches());
  }
}
