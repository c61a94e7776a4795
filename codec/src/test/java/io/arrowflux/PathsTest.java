package io.arrowflux;

import static io.arrowflux.testing.Streams.NUMBERS;
import static io.arrowflux.testing.Streams.PATIENCE;
import static io.arrowflux.testing.Streams.all;
import static io.arrowflux.testing.Streams.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.RandomTypes;
import io.arrowflux.testing.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.test.StepVerifier;

class PathsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void whatIsWrittenIsWhatEncodeGivesAndReadsBack(Format format) {
    Sample sample =
        Sample.of(
            1,
            Schema.of(
                RandomTypes.everyKind().stream().map(type -> Field.nullable("c", type)).toList()),
            300,
            0,
            7);
    EncodeOptions options = EncodeOptions.defaults().withFormat(format);

    ArrowFlux.write(target(), sample.stream(), options).block(PATIENCE);

    assertThat(target()).hasBinaryContent(sample.encode(options));
    assertThat(files()).containsExactly("out.arrow");
    assertThat(all(ArrowFlux.read(target()))).isEqualTo(sample.batches());
    assertThat(all(ArrowFlux.decode(ArrowFlux.unframe(ArrowFlux.frames(target())))))
        .isEqualTo(sample.batches());
  }

  @Test
  void aFailureLeavesTheOldFileAndNothingElse() throws IOException {
    Files.writeString(target(), "old");
    Flux<RecordBatch> failing =
        Flux.just(numbers(0, 100_000)).concatWith(Mono.error(new IOException("gone")));

    StepVerifier.create(ArrowFlux.write(target(), ArrowStream.of(NUMBERS, failing)))
        .expectErrorMessage("gone")
        .verify(PATIENCE);

    assertThat(target()).hasContent("old");
    assertThat(files()).containsExactly("out.arrow");
  }

  @Test
  void theFileIsAbsentWhileItIsWrittenAndAfterACancellation() {
    Sinks.Empty<Void> started = Sinks.empty();
    Flux<RecordBatch> stalling =
        Flux.concat(
            Mono.just(numbers(0, 3)),
            Mono.<RecordBatch>never().doOnSubscribe(any -> started.tryEmitEmpty()));
    Disposable writing = ArrowFlux.write(target(), ArrowStream.of(NUMBERS, stalling)).subscribe();
    started.asMono().block(PATIENCE);

    assertThat(target()).doesNotExist();
    writing.dispose();
    assertThat(Flux.interval(Duration.ofMillis(5)).any(tick -> files().isEmpty()).block(PATIENCE))
        .isTrue();
  }

  @Test
  void aFileCanBeRewrittenInPlace() {
    ArrowFlux.write(target(), ArrowStream.of(NUMBERS, Flux.just(numbers(0, 100_000))))
        .block(PATIENCE);
    ArrowFlux.read(target(), in -> ArrowFlux.write(target(), in.slice(5, 2))).blockLast(PATIENCE);

    assertThat(all(ArrowFlux.read(target()))).containsExactly(numbers(5, 2));
  }

  @Test
  void aMissingFolderIsAnErrorSignal() {
    Path nowhere = folder.resolve("absent/out.arrow");

    StepVerifier.create(ArrowFlux.write(nowhere, ArrowStream.of(NUMBERS, Flux.empty())))
        .expectError(NoSuchFileException.class)
        .verify(PATIENCE);
    StepVerifier.create(ArrowFlux.read(nowhere))
        .expectError(NoSuchFileException.class)
        .verify(PATIENCE);
  }

  private Path target() {
    return folder.resolve("out.arrow");
  }

  private List<String> files() {
    return List.of(folder.toFile().list());
  }
}
