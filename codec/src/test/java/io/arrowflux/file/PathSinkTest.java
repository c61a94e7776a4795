package io.arrowflux.file;

import static io.arrowflux.error.ArrowException.Kind.TRUNCATED;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowStream;
import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.handmade.Outcome;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.ipc.Frame;
import io.arrowflux.schema.DataType;
import io.arrowflux.testing.Streams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

class PathSinkTest {
  private final RecordBatch batch = Streams.numbers(0, 100_000);
  private final IllegalStateException failure = new IllegalStateException("the source failed");
  private final ArrowStream sound = ArrowStream.of(Streams.NUMBERS, Flux.just(batch));
  private final ArrowStream failing =
      ArrowStream.of(Streams.NUMBERS, Flux.just(batch).concatWith(Flux.error(failure)));

  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource
  void writesEitherFormatAndNothingElse(Format format) throws IOException {
    Path path = directory.resolve("out");
    EncodeOptions options = EncodeOptions.defaults().withFormat(format);

    ArrowFlux.write(path, sound, options).block(Streams.PATIENCE);

    assertThat(path).hasBinaryContent(Streams.encode(options, batch));
    assertThat(files()).containsExactly(path);
  }

  @Test
  void aFailureLeavesTheOldFileAndNoOther() throws IOException {
    Path path = Files.writeString(directory.resolve("out"), "old");

    assertThat(errorOf(ArrowFlux.write(path, failing))).isSameAs(failure);
    assertThat(path).hasContent("old");
    assertThat(files()).containsExactly(path);
  }

  @Test
  void nothingHasTheNameWhileItIsWrittenAndNothingIsLeftAfterCancellation() throws IOException {
    Path path = directory.resolve("out");
    Sinks.Empty<Void> started = Sinks.empty();
    Flux<RecordBatch> stalled =
        Flux.<RecordBatch>never().doOnSubscribe(s -> started.tryEmitEmpty());
    Disposable writing =
        ArrowFlux.write(path, ArrowStream.of(Streams.NUMBERS, stalled)).subscribe();
    started.asMono().block(Streams.PATIENCE);
    assertThat(files()).hasSize(1).doesNotContain(path);

    writing.dispose();

    Mono.fromCallable(this::files)
        .filter(List::isEmpty)
        .repeatWhenEmpty(again -> again.delayElements(Duration.ofMillis(10)))
        .block(Streams.PATIENCE);
  }

  @Test
  void aFileCanBeRewrittenFromItself() {
    Path path = directory.resolve("out");
    ArrowFlux.write(path, sound).block(Streams.PATIENCE);

    ArrowFlux.read(path, in -> ArrowFlux.write(path, in.slice(5, 2))).blockLast(Streams.PATIENCE);

    assertThat(Outcome.of(ArrowFlux.read(path)).values()).containsExactly(5L, 6L);
  }

  @Test
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void replacesWhatALinkPointsToAndKeepsItPrivate() throws IOException {
    Path real = Files.createFile(directory.resolve("real"));
    Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-------"));
    Path link = Files.createSymbolicLink(directory.resolve("link"), real);

    ArrowFlux.write(link, sound).block(Streams.PATIENCE);

    assertThat(link).isSymbolicLink();
    assertThat(real).hasBinaryContent(Streams.encode(batch));
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(real)))
        .isEqualTo("rw-------");
  }

  @Test
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void writesIntoAPipeWhoseReaderSeesAFailureAsOne() throws Exception {
    Path pipe = Pipes.create(directory);

    Mono<Outcome> whole = Pipes.inBackground(() -> Outcome.of(ArrowFlux.read(pipe)));
    ArrowFlux.write(pipe, sound).block(Streams.PATIENCE);
    assertThat(whole.block(Streams.PATIENCE)).isEqualTo(new Outcome(List.of(batch), null));

    Path second = Pipes.create(Files.createDirectory(directory.resolve("second")));
    Mono<Outcome> cut = Pipes.inBackground(() -> Outcome.of(ArrowFlux.read(second)));
    assertThat(errorOf(ArrowFlux.write(second, failing))).isSameAs(failure);
    cut.block(Streams.PATIENCE).assertRefusedAfter(1, TRUNCATED);
  }

  @Test
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void followsALinkToNothing() throws IOException {
    Path link = Files.createSymbolicLink(directory.resolve("link"), Path.of("new"));

    ArrowFlux.write(link, sound).block(Streams.PATIENCE);

    assertThat(link).isSymbolicLink();
    assertThat(directory.resolve("new")).hasBinaryContent(Streams.encode(batch));
  }

  @Test
  @EnabledIfSystemProperty(named = "user.name", matches = "root")
  void aReplacedFileKeepsItsOwner() throws IOException {
    Path path = Files.setAttribute(Files.createFile(directory.resolve("out")), "unix:uid", 4321);

    ArrowFlux.write(path, sound).block(Streams.PATIENCE);

    assertThat(Files.getAttribute(path, "unix:uid")).isEqualTo(4321);
  }

  @Test
  void aFilesMergedDictionaryComesBeforeItsBatches() {
    Path path = directory.resolve("out");
    DataType words = DataType.dictionaryOf(DataType.INT8, DataType.UTF8);
    List<RecordBatch> batches =
        Stream.of("a", "b").map(word -> Streams.batchOf(Column.of(words, word))).toList();

    ArrowFlux.write(
            path,
            ArrowStream.of(batches.get(0).schema(), Flux.fromIterable(batches)),
            EncodeOptions.defaults().withFormat(Format.FILE))
        .block(Streams.PATIENCE);

    assertThat(Streams.all(ArrowFlux.read(path))).isEqualTo(batches);
    assertThat(
            Streams.all(
                ArrowFlux.frames(path)
                    .filter(frame -> frame.rowCount() > 0)
                    .sort(Comparator.comparingLong(Frame::offset))
                    .map(Frame::kind)))
        .containsExactly(
            Frame.Kind.DICTIONARY_BATCH, Frame.Kind.RECORD_BATCH, Frame.Kind.RECORD_BATCH);
  }

  @Test
  void anErrorNamesThePathThatWasGiven() {
    Path path = directory.resolve("missing").resolve("out");

    assertThat(errorOf(ArrowFlux.write(path, sound)))
        .isInstanceOf(NoSuchFileException.class)
        .hasMessage(path.toString());
    assertThat(errorOf(ArrowFlux.write(directory, sound)))
        .isInstanceOf(IOException.class)
        .hasMessageContaining(directory.toString());
  }

  private static Throwable errorOf(Mono<Void> writing) {
    return Outcome.of(writing.thenMany(Flux.empty())).error();
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> listed = Files.list(directory)) {
      return listed.toList();
    }
  }
}
