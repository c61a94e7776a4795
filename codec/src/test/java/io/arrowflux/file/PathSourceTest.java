package io.arrowflux.file;

import static io.arrowflux.error.ArrowException.Kind.NOT_ARROW;
import static io.arrowflux.error.ArrowException.Kind.TRUNCATED;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowMessages;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.handmade.Outcome;
import io.arrowflux.handmade.RawBatch;
import io.arrowflux.handmade.RawMessage;
import io.arrowflux.handmade.Wire;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.ipc.format.Footer;
import io.arrowflux.schema.Metadata;
import io.arrowflux.testing.Streams;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystem;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;

class PathSourceTest {
  private final List<RecordBatch> batches =
      List.of(Streams.numbers(0, 100_000), Streams.numbers(7, 1));

  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource
  void readsEitherFormatAgainForEachSubscriberOnAThreadThatMayBlock(Format format)
      throws IOException {
    Flux<RecordBatch> read =
        ArrowFlux.read(
                Files.write(directory.resolve("a"), encoded(format)),
                DecodeOptions.defaults().withZeroCopy(true))
            .subscribeOn(Schedulers.parallel());

    assertThat(Streams.all(read)).isEqualTo(batches);
    assertThat(Streams.all(read.map(batch -> Thread.currentThread().getName())))
        .hasSize(2)
        .anyMatch(name -> name.startsWith("boundedElastic"));
  }

  @Test
  void bodiesThatAreReadAheadComeInOrderAndBeforeALaterFault() throws IOException {
    RecordBatch[] mixed =
        IntStream.range(0, 12)
            .mapToObj(i -> Streams.numbers(i, i % 5 == 4 ? 3 : 20_000 + i))
            .toArray(RecordBatch[]::new);
    byte[] file = Streams.encode(EncodeOptions.defaults().withFormat(Format.FILE), mixed);
    Path sound = Files.write(directory.resolve("sound"), file);
    // The frames of a file are its schema's and then its batches'.
    int eighth =
        (int) Streams.all(ArrowFlux.frames(Flux.just(ByteBuffer.wrap(file)))).get(8).offset();
    Arrays.fill(file, eighth + 8, eighth + 12, (byte) 0x7f);
    Path damaged = Files.write(directory.resolve("damaged"), file);

    assertThat(Streams.all(ArrowFlux.read(sound))).containsExactly(mixed);
    StepVerifier.create(ArrowFlux.read(damaged))
        .expectNext(Arrays.copyOf(mixed, 7))
        .verifyError(ArrowException.class);
  }

  @Test
  void readsAFilePastFourGigabytes() throws IOException {
    RawMessage message = RawBatch.of(1, Wire.longs(42)).message();
    byte[] framed = message.framed();
    List<Footer.Block> blocks =
        LongStream.of(8, (1L << 31) - 64, (1L << 32) + 8)
            .mapToObj(offset -> new Footer.Block(offset, framed.length - 8, 8))
            .toList();
    Path path = directory.resolve("sparse.arrow");
    try (var file =
        FileChannel.open(
            path,
            StandardOpenOption.CREATE_NEW,
            StandardOpenOption.WRITE,
            StandardOpenOption.SPARSE)) {
      file.write(ByteBuffer.wrap(Wire.text("ARROW1")));
      for (Footer.Block block : blocks) {
        file.position(block.offset())
            .write(Wire.view(framed).putLong(framed.length - 8, block.offset()));
      }
      file.write(
          Footer.write(Streams.NUMBERS, List.of(), List.of(), blocks, Metadata.EMPTY)
              .toByteBuffer());
    }

    assertThat(Outcome.of(ArrowFlux.read(path)).values())
        .containsExactly(8L, (1L << 31) - 64, (1L << 32) + 8);
  }

  @ParameterizedTest
  @EnumSource
  void aCutInputGivesItsSoundBatchesFirst(Format format) throws IOException {
    byte[] bytes = encoded(format);
    Path path = Files.write(directory.resolve("cut"), Arrays.copyOf(bytes, bytes.length - 3));

    Outcome.of(ArrowFlux.read(path)).assertRefusedAfter(2, TRUNCATED);
  }

  @Test
  void aFileThatShrinksWhileItIsReadIsTruncated() throws IOException {
    Path path = Files.write(directory.resolve("a"), encoded(Format.FILE));
    Flux<RecordBatch> read =
        ArrowFlux.read(
            path,
            in -> Mono.fromCallable(() -> Files.write(path, new byte[9])).thenMany(in.batches()));

    Outcome.of(read).assertRefusedAfter(0, TRUNCATED, "shrank");
  }

  @ParameterizedTest
  @EnumSource
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void readsAPipe(Format format) throws Exception {
    Path pipe = Pipes.create(directory);
    Mono<Path> written = Pipes.inBackground(() -> Files.write(pipe, encoded(format)));

    assertThat(Streams.all(ArrowFlux.read(pipe))).isEqualTo(batches);
    written.block(Streams.PATIENCE);
  }

  @Test
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void givesAPipesBatchesAsTheyComeAndClosesItOnCancellation() throws Exception {
    Path pipe = Pipes.create(directory);
    byte[] stream = Streams.encode(batches.get(1));
    Mono<RecordBatch> first = Pipes.inBackground(() -> ArrowFlux.read(pipe).blockFirst());

    try (OutputStream out = Files.newOutputStream(pipe)) {
      out.write(stream, 0, stream.length - 8);
      assertThat(first.block(Streams.PATIENCE)).isEqualTo(batches.get(1));
      StepVerifier.create(
              Pipes.inBackground(
                  () -> Files.copy(Files.write(directory.resolve("more"), new byte[4 << 20]), out)))
          .expectError(IOException.class)
          .verify(Streams.PATIENCE);
    }
  }

  @Test
  void readsFromAnotherFileSystem() throws IOException {
    try (FileSystem zip =
        FileSystems.newFileSystem(directory.resolve("a.zip"), Map.of("create", "true"))) {
      Path path = Files.write(zip.getPath("a.arrow"), encoded(Format.FILE));

      assertThat(Streams.all(ArrowFlux.read(path))).isEqualTo(batches);
    }
  }

  @Test
  void saysWhatIsWrongWithAPathThatHoldsNoData() throws IOException {
    Path missing = directory.resolve("missing");

    assertThat(Outcome.of(ArrowFlux.read(missing)).error())
        .isInstanceOf(NoSuchFileException.class)
        .hasMessage(missing.toString());
    assertThat(Outcome.of(ArrowFlux.read(directory)).error())
        .isInstanceOf(FileSystemException.class)
        .hasMessage(directory + ": Is a directory");
    Outcome.of(ArrowFlux.read(Files.createFile(missing))).assertRefusedAfter(0, NOT_ARROW, "empty");
  }

  private byte[] encoded(Format format) {
    return ArrowMessages.encodeStream(
        Streams.NUMBERS, batches, EncodeOptions.defaults().withFormat(format));
  }
}
