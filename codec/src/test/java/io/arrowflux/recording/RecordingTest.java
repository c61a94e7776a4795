package io.arrowflux.recording;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.arrowflux.Aggregate;
import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowStream;
import io.arrowflux.Broadcast;
import io.arrowflux.Position;
import io.arrowflux.PositionedBatch;
import io.arrowflux.Resumable;
import io.arrowflux.Window;
import io.arrowflux.column.BatchBuilder;
import io.arrowflux.column.Column;
import io.arrowflux.column.Expr;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.schema.TimeUnit;
import io.arrowflux.testing.Faults;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.reactivestreams.Publisher;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;

@Timeout(60)
class RecordingTest {
  private static final Schema SCHEMA =
      Schema.of(
          Field.required("id", DataType.INT64),
          Field.nullable("sym", DataType.dictionaryOf(DataType.INT8, DataType.UTF8)));

  @TempDir Path folder;

  @Test
  void filesRollAtExactRowsAndReadBackFromAnyPosition() throws IOException {
    Recording recording =
        Recording.in(folder)
            .withRowsPerFile(25)
            .withEncoding(EncodeOptions.defaults().withCompression(Compression.ZSTD));

    recording.append(rows(0, 60)).blockLast();
    Position end = recording.append(rows(60, 100)).blockLast();

    assertThat(end.row()).isEqualTo(100);
    assertThat(finished())
        .extracting(file -> ids(ArrowFlux.read(file)).size())
        .containsExactly(25, 25, 10, 25, 15);
    for (int row = 0; row <= 100; row++) {
      assertThat(ids(recording, new Position(end.stream(), row))).isEqualTo(range(row, 100));
    }
    assertGone(recording, end.plus(1));
    assertGone(recording, new Position("other", 3));
  }

  @Test
  void aQuietStreamsRowsAreStoredAndItsFileEndsInTime() throws IOException {
    Recording recording = Recording.in(folder).withTimePerFile(Duration.ofMillis(700));
    Disposable writer =
        recording.append(rows(0, 7).transform(all -> all.concatWith(Flux.never()))).subscribe();

    assertThat(ids(recording.following().read(Position.START).map(PositionedBatch::batch).take(1)))
        .isEqualTo(range(0, 7));
    while (finished().isEmpty()) {
      Mono.delay(Duration.ofMillis(20)).block();
    }
    assertThat(ids(ArrowFlux.read(finished().get(0)))).isEqualTo(range(0, 7));
    writer.dispose();
    recording.append(rows(0, 0)).blockLast(); // waits until the writer has let go
  }

  @Test
  void aFollowerGetsEveryRowAcrossFilesAndWriters() {
    Recording recording = Recording.in(folder.resolve("new")).withRowsPerFile(11);
    CompletableFuture<List<Long>> followed =
        recording
            .following()
            .read(Position.START, (first, in) -> in.limit(300).batches())
            .flatMapIterable(RecordingTest::idsOf)
            .collectList()
            .toFuture();

    for (int from = 0; from < 300; from += 100) {
      recording
          .append(rows(from, from + 100).transform(all -> all.delayElements(Duration.ofMillis(20))))
          .blockLast();
    }

    assertThat(followed.join()).isEqualTo(range(0, 300));
  }

  @Test
  void anErrorOrACancelLeavesFinishedFiles() throws IOException {
    Recording recording = Recording.in(folder);
    var broken = new IllegalStateException("broken");

    StepVerifier.create(
            recording
                .append(rows(0, 20).transform(all -> all.concatWith(Mono.error(broken))))
                .filter(end -> end.row() == 20))
        .expectNextCount(1)
        .verifyErrorMatches(broken::equals);
    recording
        .append(rows(20, 30).transform(all -> all.concatWith(Flux.never())))
        .filter(end -> end.row() == 30)
        .blockFirst();
    recording.append(rows(30, 40)).blockLast();

    assertThat(finished()).hasSize(3);
    assertThat(ids(recording, Position.START)).isEqualTo(range(0, 40));
  }

  @Test
  void aTornTailIsUnseenAndThenMended(@TempDir Path crashed) throws IOException {
    Position end = copyWhileOpen(crashed);
    Files.write(
        crashed.resolve("_0000000000000000000.open"),
        new byte[] {-1, -1, -1, -1, 64, 1, 0, 0, 7},
        StandardOpenOption.APPEND);
    Recording recording = Recording.in(crashed);

    assertThat(ids(recording, Position.START)).isEqualTo(range(0, 20));
    recording.append(rows(20, 30)).blockLast();

    assertThat(ids(recording, end.plus(-5))).isEqualTo(range(15, 30));
    assertThat(ids(ArrowFlux.read(crashed.resolve("0000000000000000000.arrows"))))
        .isEqualTo(range(0, 20));
  }

  @Test
  void storedRowsThatADiskHasLostMakeOldPositionsGone(@TempDir Path crashed) throws IOException {
    Position end = copyWhileOpen(crashed);
    try (var open =
        FileChannel.open(crashed.resolve("_0000000000000000000.open"), StandardOpenOption.WRITE)) {
      open.truncate(open.size() - 10);
    }
    Recording recording = Recording.in(crashed);

    assertThatThrownBy(() -> ids(recording, Position.START)).hasMessageContaining("truncated");
    recording.append(rows(14, 30)).blockLast();

    assertThat(ids(recording, Position.START)).isEqualTo(range(0, 30));
    assertGone(recording, end);
  }

  @Test
  void aSecondWriterAndOtherFieldsAreRefused() {
    Recording recording = Recording.in(folder);
    Disposable first =
        recording.append(rows(0, 5).transform(all -> all.concatWith(Flux.never()))).subscribe();
    recording.following().read(Position.START).blockFirst();

    assertThatThrownBy(() -> recording.append(rows(5, 9)).blockLast())
        .hasMessageContaining("another writer");
    first.dispose();
    assertThatThrownBy(() -> recording.append(rows(5, 9).select("id")).blockLast())
        .isInstanceOf(ArrowException.class);

    assertThat(recording.append(rows(5, 9)).blockLast().row()).isEqualTo(9);
  }

  @Test
  void retentionDeletesTheOldestFiles() throws IOException {
    Recording recording = Recording.in(folder).withRowsPerFile(10).withRetainedBytes(5_000);

    Position end = recording.append(rows(0, 200)).blockLast();

    List<Long> kept = ids(recording, Position.START);
    assertThat(kept).isEqualTo(range(200 - 10L * finished().size(), 200)).hasSizeBetween(10, 100);
    assertGone(recording, new Position(end.stream(), kept.get(0) - 1));
    recording.withRetainedTime(Duration.ofNanos(1)).append(rows(200, 200)).blockLast();
    assertThat(finished()).isEmpty();
    assertThat(ids(recording, end)).isEmpty();
  }

  @Test
  void aResumableSourceIsRecordedOnceAcrossWriters() {
    Recording recording = Recording.in(folder);
    Resumable failing =
        Resumable.of(
            "feed",
            row ->
                rows(row, Math.min(100, row + 30))
                    .transform(
                        all ->
                            row + 30 < 100
                                ? all.concatWith(Mono.error(new IllegalStateException()))
                                : all));

    recording.append(failing).retry(5).blockLast();

    assertThat(ids(recording, Position.START)).isEqualTo(range(0, 100));
  }

  @Test
  void aBroadcastsWindowIsBounded() {
    Sinks.Many<RecordBatch> feed = Sinks.many().unicast().onBackpressureBuffer();
    Broadcast live = ArrowStream.of(SCHEMA, feed.asFlux()).broadcast(3_000);
    List<PositionedBatch> seen = new ArrayList<>();
    live.read(Position.START).subscribe(seen::add);

    rows(0, 700).batches().subscribe(feed::tryEmitNext, null, feed::tryEmitComplete);

    assertThat(seen).hasSize(100);
    assertThat(ids(live, seen.get(97).next().plus(3))).isEqualTo(range(689, 700));
    assertThat(ids(live, Position.START)).hasSizeBetween(14, 70).endsWith(699L);
    assertGone(live, seen.get(50).next());
  }

  /** What a writer that is killed leaves behind. */
  private Position copyWhileOpen(Path to) throws IOException {
    var end = new CompletableFuture<Position>();
    Disposable writer =
        Recording.in(folder)
            .append(rows(0, 20).transform(all -> all.concatWith(Flux.never())))
            .filter(each -> each.row() == 20)
            .subscribe(end::complete);
    end.join();
    for (String name : List.of("_state", "_decided", "_schema", "_0000000000000000000.open")) {
      Files.copy(folder.resolve(name), to.resolve(name));
    }
    writer.dispose();
    Recording.in(folder).append(rows(0, 0)).blockLast(); // waits until the writer has let go
    return end.join();
  }

  private List<Path> finished() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(".arrows")).sorted().toList();
    }
  }

  private static void assertGone(Resumable source, Position position) {
    assertThatThrownBy(() -> ids(source, position))
        .isInstanceOfSatisfying(
            ArrowException.class, e -> assertThat(e.kind()).isEqualTo(ArrowException.Kind.GONE));
  }

  private static ArrowStream rows(long from, long to) {
    return ArrowStream.of(
        SCHEMA,
        Flux.fromIterable(range(from, to))
            .buffer(7)
            .map(
                ids -> {
                  BatchBuilder batch = RecordBatch.builder(SCHEMA);
                  ids.forEach(id -> batch.addRow(id, "s" + id / 3));
                  return batch.build();
                }));
  }

  private static List<Long> ids(Resumable source, Position from) {
    return ids(source.read(from).map(PositionedBatch::batch));
  }

  private static List<Long> ids(Flux<RecordBatch> batches) {
    return batches.flatMapIterable(RecordingTest::idsOf).collectList().block();
  }

  private static List<Long> idsOf(RecordBatch batch) {
    return IntStream.range(0, batch.rowCount())
        .mapToObj(
            row -> {
              long id = batch.column(0).getLong(row);
              assertThat(batch.column(1).getString(row)).isEqualTo("s" + id / 3);
              return id;
            })
        .toList();
  }

  private static List<Long> range(long from, long to) {
    return LongStream.range(from, to).boxed().toList();
  }

  @Test
  void aPlainAppendCannotEraseTheSourcesPosition() {
    Recording recording = Recording.in(folder);
    Resumable source = Resumable.of("feed", row -> rows(row, 3));
    recording.append(source).blockLast();

    assertThatThrownBy(() -> recording.append(rows(0, 0)).blockLast())
        .hasMessageContaining("follows a resumable source");
    recording.append(source).blockLast();
    assertThat(ids(recording, Position.START)).isEqualTo(range(0, 3));
  }

  @Test
  void rowsThatAReaderSawOutliveAStateThatWasNotSynced(@TempDir Path crashed) throws IOException {
    Position end = copyWhileOpen(crashed);
    Files.write(
        crashed.resolve("_state"),
        new State(new Position(end.stream(), 0), 0, 0, Position.START).toBytes().array());

    Recording.in(crashed).append(rows(end.row(), end.row() + 2)).blockLast();

    assertThat(ids(Recording.in(crashed), Position.START)).isEqualTo(range(0, end.row() + 2));
  }

  @Test
  void aCancelledWriterThatIsSlowToLetGoIsWaitedFor() {
    Recording recording = Recording.in(folder);
    var reported = new CompletableFuture<Position>();
    Disposable slow =
        recording
            .append(rows(0, 5).transform(all -> all.concatWith(Flux.never())))
            .subscribe(
                end -> {
                  reported.complete(end);
                  Mono.delay(Duration.ofSeconds(3)).block(); // holds up the writer's own thread
                });
    reported.join();

    slow.dispose();

    assertThat(recording.append(rows(5, 9)).blockLast().row()).isEqualTo(9);
  }

  @Test
  void aWaitingWriterLeavesTheThreadToTheOneThatItWaitsFor() {
    Schedulers.Snapshot before =
        Schedulers.setFactoryWithSnapshot(
            new Schedulers.Factory() {
              @Override
              public Scheduler newBoundedElastic(
                  int threads, int queued, ThreadFactory factory, int seconds) {
                return Schedulers.Factory.super.newBoundedElastic(1, queued, factory, seconds);
              }
            });
    try {
      Recording recording = Recording.in(folder);
      var reported = new CompletableFuture<Position>();
      Disposable first =
          recording
              .append(rows(0, 5).transform(all -> all.concatWith(Flux.never())))
              .subscribe(reported::complete);
      reported.join();
      CompletableFuture<Position> second = recording.append(rows(5, 9)).last().toFuture();

      first.dispose();

      assertThat(second).succeedsWithin(Duration.ofMinutes(1)).returns(9L, Position::row);
    } finally {
      Schedulers.resetFrom(before);
    }
  }

  @Test
  void aResumableAppendMayFollowACancelledOneAtOnce() {
    Recording recording = Recording.in(folder);
    Resumable endless =
        Resumable.of(
            "feed",
            row -> rows(row, 1_000_000).transform(all -> all.delayElements(Duration.ofMillis(1))));
    for (int round = 0; round < 3; round++) {
      recording.append(endless).blockFirst();
    }
    List<Long> ids = ids(recording, Position.START);
    assertThat(ids).isNotEmpty().isEqualTo(range(0, ids.size()));
    // Waits for the last writer, which must not outlive the folder.
    recording.append(Resumable.of("feed", row -> rows(row, row))).blockLast();
  }

  @Test
  void aComputedStreamIsRecordedOnceAcrossRestarts() {
    Recording recording = Recording.in(folder);
    var lost = new IllegalStateException("lost");
    Resumable cut =
        Resumable.of(
            "feed", row -> rows(0, 50).transform(batches -> batches.concatWith(Mono.error(lost))));
    Resumable whole = Resumable.of("feed", row -> rows(0, 100)).finished();
    UnaryOperator<ArrowStream> evens = in -> in.filter(Expr.col("id").mod(2).eq(0)).rebatch(7);

    assertThatThrownBy(() -> recording.append(cut.computed("evens", evens)).blockLast())
        .isSameAs(lost);
    Position end = recording.append(whole.computed("evens", evens)).blockLast();

    assertThat(end.row()).isEqualTo(50);
    assertThat(
            recording
                .read(Position.START)
                .concatMapIterable(each -> each.batch().column("id").asList())
                .toIterable())
        .containsExactlyElementsOf(
            LongStream.range(0, 50).mapToObj(id -> (Object) (2 * id)).toList());
  }

  @Test
  void aComputedStreamIsRecordedOnceWhileItsSourceGrows() {
    Recording feed = Recording.in(folder.resolve("feed"));
    Recording recording = Recording.in(folder.resolve("sums"));
    Resumable sums = feed.computed("sums", RecordingTest::sumsOfTens);

    for (int first = 0; first < 100; first += 25) {
      feed.append(rows(first, first + 25)).blockLast();
      assertFails(recording.append(sums), ArrowException.Kind.UNSUPPORTED, "might grow");
    }

    assertThat(sumsIn(recording, Position.START))
        .containsExactly(45L, 145L, 245L, 345L, 445L, 545L, 645L, 745L, 845L);

    Resumable all = feed.finished().computed("sums", RecordingTest::sumsOfTens);
    Position end = recording.append(all).blockLast();

    assertThat(end.row()).isEqualTo(10);
    assertThat(sumsIn(recording, Position.START)).hasSize(10).endsWith(845L, 945L);
    assertThat(sumsIn(all.computed("again", in -> in), Position.START)).hasSize(10);
  }

  @Test
  void computedStreamsHaveNamesOfTheirOwnWhateverTheyAreCalled() {
    String longest = "n".repeat(200);

    assertThat(
            Stream.of(List.of("a.b", "c"), List.of("a", "b.c"), List.of(longest, longest))
                .map(
                    names ->
                        Resumable.of(names.get(1), row -> rows(0, 5))
                            .finished()
                            .computed(names.get(0), in -> in))
                .map(each -> each.read(Position.START).blockLast().next()))
        .hasSize(3)
        .doesNotHaveDuplicates();
  }

  @Test
  void aFilesEndClosesTheWindowsThatAreComputedFromIt() {
    Path file = folder.resolve("feed.arrows");
    ArrowFlux.write(file, rows(0, 25)).block();
    Resumable sums = Resumable.of(file).computed("sums", RecordingTest::sumsOfTens);
    Position first = sums.read(Position.START, (start, in) -> Mono.just(start)).blockLast();

    assertThat(sumsIn(sums, first.plus(1))).containsExactly(145L, 110L);
    assertFails(sums.read(first.plus(4)), ArrowException.Kind.GONE, "past the stream");
  }

  private static ArrowStream sumsOfTens(ArrowStream in) {
    return in.withColumn(
            Field.nullable("at", new DataType.Timestamp(TimeUnit.SECOND, "")),
            batch ->
                Column.of(
                    new DataType.Timestamp(TimeUnit.SECOND, ""),
                    batch.column("id").asList().toArray()))
        .groupBy()
        .window(Window.tumbling("at", Duration.ofSeconds(10)))
        .aggregate(Aggregate.sum("id").as("sum"));
  }

  private static List<Object> sumsIn(Resumable source, Position from) {
    return source
        .read(from)
        .<Object>concatMapIterable(each -> each.batch().column("sum").asList())
        .collectList()
        .block();
  }

  private static void assertFails(Flux<?> run, ArrowException.Kind kind, String words) {
    Faults.assertFault(catchThrowable(run::blockLast), kind, words);
  }

  @Test
  void aComputedStreamIsGoneWhenItsRowsWouldDiffer() {
    Resumable feed = Resumable.of("feed", row -> rows(0, 100));
    Position position = feed.computed("v1", in -> in).read(Position.START).blockFirst().next();
    Resumable withoutItsStart =
        new Resumable() {
          @Override
          public <T> Flux<T> read(
              Position from, BiFunction<Position, ArrowStream, ? extends Publisher<T>> scope) {
            return Flux.defer(() -> scope.apply(new Position("feed", 10), rows(10, 200)));
          }
        };

    assertFails(
        feed.computed("v2", in -> in).read(position), ArrowException.Kind.GONE, "other data");
    assertFails(
        Resumable.of("other", row -> rows(0, 100)).computed("v1", in -> in).read(position),
        ArrowException.Kind.GONE,
        "other data");
    assertFails(
        withoutItsStart.computed("v1", in -> in).read(position),
        ArrowException.Kind.GONE,
        "lost its first 10 rows");
    assertFails(
        withoutItsStart.computed("v1", in -> in).read(Position.START),
        ArrowException.Kind.GONE,
        "lost its first 10 rows");
  }
}
