package io.arrowflux.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arrowflux.ArrowMessages;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.schema.Metadata;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;

class CopyCommandTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {"--format=stream", "--chunk-size=1", "--chunk-size=2147483647", "--alignment=8"})
  void copiesBetweenPaths(String option) throws IOException {
    Path source = Files.write(folder.resolve("in"), Samples.stream());

    Run.of("copy", source, folder.resolve("out"), option).succeeds();

    assertThat(Samples.decode(Files.readAllBytes(folder.resolve("out"))))
        .isEqualTo(Samples.BATCHES);
  }

  @Test
  void chunksHaveTheSizeAskedFor() {
    Flux<ByteBuffer> chunks =
        InputChunks.of(() -> new ByteArrayInputStream(new byte[17]), OptionalInt.of(7));

    assertThat(chunks.map(ByteBuffer::remaining).toIterable()).containsExactly(7, 7, 3);
  }

  @Test
  void selectsAndRegroups() {
    Run run =
        Run.fed(Samples.stream(), "copy", "-", "-", "--select", "sym,id", "--rows", 3).succeeds();

    assertThat(Samples.decode(run.bytes()))
        .containsExactly(RecordBatch.concat(Samples.BATCHES).select("sym", "id"));
  }

  @Test
  void unknownColumnListsTheOthers() {
    Run.fed(Samples.stream(), "copy", "-", "-", "--select", "bid").failsWith("[id, sym]");
  }

  @Test
  void writesTheFileFormatWithTheAlignmentAskedFor() {
    Run run =
        Run.fed(Samples.stream(), "copy", "-", "-", "--format", "file", "--alignment", 8)
            .succeeds();

    var options = EncodeOptions.defaults().withFormat(Format.FILE).withAlignment(8);
    assertThat(run.bytes())
        .isEqualTo(ArrowMessages.encodeStream(Samples.SCHEMA, Samples.BATCHES, options));
  }

  @ParameterizedTest
  @CsvSource({"true, --alignment=64", "false, --alignment=64", "false, --chunk-size=1"})
  void keepsAFootersMetadata(boolean fromAPath, String option) throws IOException {
    Metadata origin = Metadata.of("origin", "lab");
    var options = EncodeOptions.defaults().withFormat(Format.FILE).withFooterMetadata(() -> origin);
    byte[] file = ArrowMessages.encodeStream(Samples.SCHEMA, Samples.BATCHES, options);
    Object source = fromAPath ? Files.write(folder.resolve("in"), file) : "-";

    Run run = Run.fed(file, "copy", source, "-", "--format", "file", option).succeeds();

    assertThat(run.bytes()).isEqualTo(file).asString().contains("origin");
  }

  @ParameterizedTest
  @ValueSource(strings = {"lz4", "zstd"})
  void compresses(String codec) {
    RecordBatch large = Samples.large();
    byte[] plain = ArrowMessages.encodeStream(large);

    Run run = Run.fed(plain, "copy", "-", "-", "--compression", codec).succeeds();

    assertThat(run.bytes()).hasSizeLessThan(plain.length * 3 / 4);
    assertThat(Samples.decode(run.bytes())).containsExactly(large);
  }

  @Test
  void failureLeavesTheOldFileAndNoOther() throws IOException {
    Path target = Files.writeString(folder.resolve("out"), "old");

    Run.fed(Samples.broken(), "copy", "-", target).failsWith("Internal Server Error");

    assertThat(target).hasContent("old");
    assertThat(folder.toFile().list()).containsExactly("out");
  }

  @Test
  void failureOnStdoutComesAfterTheSoundRowsAndDoesNotLookComplete() {
    Run copy = Run.fed(Samples.broken(), "copy", "-", "-").failsWith("Internal Server Error");

    assertThat(Run.fed(copy.bytes(), "cat", "-").failsWith("truncated").stdout())
        .isEqualTo(Samples.JSON);
  }

  @Test
  void interruptedCopyDoesNotLookComplete() throws IOException {
    try (var feed = new PipedOutputStream()) {
      Run copy = Run.fed(new PipedInputStream(feed, 1 << 16), "copy", "-", "-");
      feed.write(Samples.withoutEndMarker());
      feed.flush();
      copy.awaitStdout("sym");

      copy.interrupt();

      copy.failsWith("interrupted");
      assertThatThrownBy(() -> Samples.decode(copy.bytes())).hasMessageStartingWith("truncated");
    }
  }

  @Test
  void copyThatIsInterruptedAsItOpensItsTargetLeavesNoFile() throws IOException {
    try (var feed = new PipedOutputStream()) {
      Run copy = Run.fed(new PipedInputStream(feed, 1 << 16), "copy", "-", folder.resolve("out"));
      feed.write(Samples.withoutEndMarker());
      feed.flush();

      copy.interrupt();

      copy.failsWith("interrupted");
      assertThat(folder).isEmptyDirectory();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "out.arrow, stream, leave out --format stream",
    "OUT.Feather, stream, leave out --format stream",
    "out.arrows, file, name it .arrow"
  })
  void warnsOfANameThatPromisesTheOtherFormat(String name, String format, String advice) {
    Run run = Run.fed(Samples.stream(), "copy", "-", folder.resolve(name), "--format", format);

    assertThat(run.exitCode()).isZero();
    assertThat(run.stderr()).contains("warning", name, advice).hasLineCount(1);
    assertThat(folder.resolve(name))
        .hasBinaryContent(
            Run.fed(Samples.stream(), "copy", "-", "-", "--format", format).succeeds().bytes());
  }

  @ParameterizedTest
  @CsvSource({"out.arrow, file", "out.feather, file", "out.arrows, stream", "out.ipc, file"})
  void saysNothingOfAFittingName(String name, String format) {
    Run.fed(Samples.stream(), "copy", "-", folder.resolve(name), "--format", format).succeeds();
  }

  @ParameterizedTest
  @CsvSource({"out.arrow, file", "OUT.Feather, file", "out.arrows, stream", "out, stream"})
  void theNameChoosesTheFormat(String name, String format) {
    Run.fed(Samples.stream(), "copy", "-", folder.resolve(name)).succeeds();

    assertThat(folder.resolve(name))
        .hasBinaryContent(
            Run.fed(Samples.stream(), "copy", "-", "-", "--format", format).succeeds().bytes());
  }

  @Test
  void showsProgressOnATerminal() {
    Run run = Run.onTerminal(Samples.stream(), "copy", "-", "-");

    assertThat(run.exitCode()).isZero();
    assertThat(run.stderr()).contains("\r3 rows");
    assertThat(run.bytes()).isEqualTo(Samples.stream());
  }
}
