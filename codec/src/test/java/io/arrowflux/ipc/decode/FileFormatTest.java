package io.arrowflux.ipc.decode;

import static io.arrowflux.error.ArrowException.Kind.LIMIT_EXCEEDED;
import static io.arrowflux.error.ArrowException.Kind.MALFORMED;
import static io.arrowflux.error.ArrowException.Kind.TRUNCATED;
import static io.arrowflux.error.ArrowException.Kind.UNSUPPORTED;
import static io.arrowflux.ipc.decode.Words.batch;
import static io.arrowflux.ipc.decode.Words.delta;
import static io.arrowflux.ipc.decode.Words.dictionary;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowMessages;
import io.arrowflux.column.Column;
import io.arrowflux.handmade.FileLayout;
import io.arrowflux.handmade.Outcome;
import io.arrowflux.handmade.RawBatch;
import io.arrowflux.handmade.RawSchema;
import io.arrowflux.handmade.RawStream;
import io.arrowflux.handmade.Wire;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.ipc.format.Footer;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Metadata;
import io.arrowflux.testing.Chunker;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Streams;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;

class FileFormatTest {
  private static final FileLayout USUAL = FileLayout.STREAM_AT_BYTE_8;
  private static final DecodeOptions SMALL = DecodeOptions.defaults().withMaxBodyBytes(4000);

  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource
  void readsEachLayoutWithDictionariesFirstOrLastInEitherFraming(FileLayout layout) {
    for (int seed = 0; seed < 40; seed++) {
      Sample sample = Sample.of(seed);
      RawStream raw = RawStream.of(sample.encode(EncodeOptions.defaults().withFormat(Format.FILE)));
      if (seed % 2 == 0) {
        raw.batches.sort(Comparator.comparing(message -> message.dictionaryId == null));
      }
      raw.legacyFraming = seed % 3 == 0;

      assertThat(bothWays(layout.file(raw))).extracting(Outcome::rows).containsOnly(sample.rows());
    }
  }

  @ParameterizedTest
  @EnumSource
  void aBatchMayUseADeltaThatComesAfterIt(FileLayout layout) {
    RawStream raw =
        Words.stream(
            dictionary("a"), batch(0), batch(2), batch(0), delta("b"), batch(1), delta("c"));

    assertThat(bothWays(layout.file(raw)))
        .extracting(Outcome::values)
        .containsOnly(List.of("a", "c", "a", "b"));
  }

  @Test
  void anOuterDictionaryMayUseADeltaThatComesAfterIt() {
    var raw =
        new RawStream(Words.NESTED, dictionary("a"), Words.outer(false, 1), delta("b"), batch(0));

    assertThat(bothWays(USUAL.file(raw)))
        .extracting(Outcome::values)
        .containsOnly(List.of(List.of("b")));
  }

  @Test
  void anIndexThatNoDeltaSuppliesIsStillRefused() {
    for (Outcome outcome :
        bothWays(USUAL.file(Words.stream(dictionary("a"), batch(0), batch(2), delta("b"))))) {
      outcome.assertRefusedAfter(1, MALFORMED, "index 2");
    }
  }

  @Test
  void aDictionaryMayNotBeReplaced() {
    for (Outcome outcome :
        bothWays(USUAL.file(Words.stream(dictionary("a"), dictionary("b"), batch(0))))) {
      outcome.assertRefusedAfter(0, MALFORMED, "replaced");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"STREAM_AT_BYTE_8", "STREAM_AFTER_PADDING"})
  void streamsAFileThatHoldsAStreamWhateverItsSize(FileLayout layout) {
    byte[] file = layout.file(repeated(batch(0), dictionary("a")));
    Flux<ByteBuffer> noEnd =
        Chunker.cut(Arrays.copyOf(file, file.length - 1), 100).concatWith(Flux.never());

    assertThat(Streams.all(ArrowFlux.decode(noEnd, SMALL).take(100))).hasSize(100);
  }

  @Test
  void gathersOtherFilesOnlyUpToTheLimitWhichAPathDoesNotNeed() {
    RawStream dictionaryLast = repeated(batch(0));
    dictionaryLast.batches.add(dictionary("a"));
    for (byte[] file :
        List.of(
            FileLayout.NO_SCHEMA.file(repeated(batch(0), dictionary("a"))),
            FileLayout.SCHEMA_WITHOUT_PREFIX.file(repeated(batch(0), dictionary("a"))),
            USUAL.file(dictionaryLast),
            USUAL.file(repeated(Words.oneNull())))) {
      Outcome.of(file, SMALL).assertRefusedAfter(0, LIMIT_EXCEEDED, "from a path", "maxBodyBytes");
      assertThat(fromPath(file, SMALL).rows()).hasSize(100);
    }
  }

  @ParameterizedTest
  @EnumSource
  void canEndAtTheFootersEndThoughTheSourceStaysOpenAndDataLooksLikeTheMagic(FileLayout layout) {
    RawStream raw =
        RawStream.of(
            Streams.encode(
                Streams.batchOf(
                    Column.of(
                        DataType.structOf(Field.nullable("ARROW1", DataType.UTF8)),
                        List.of("is ARROW1")))));
    Flux<ByteBuffer> open = Chunker.BYTE_BY_BYTE.cut(layout.file(raw)).concatWith(Flux.never());

    assertThat(
            Outcome.of(ArrowFlux.decode(open, DecodeOptions.defaults().withStopAtEndMarker(true)))
                .values())
        .containsExactly(List.of("is ARROW1"));
  }

  @Test
  void readsAFooterWithNoVersion() {
    var schema = new RawSchema();

    assertThat(bothWays(schema.file(schema.struct("s"))))
        .extracting(Outcome::rows)
        .containsOnly(List.of());
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "2, 1", "1, 2", "1, 0", "0, 1", "0, 0", "300, 1", "1, 300"})
  void refusesFilesThatWereJoined(int firstBatches, int secondBatches) {
    byte[] joined = Streams.concat(numbersFile(firstBatches), numbersFile(secondBatches));

    Outcome.of(joined).assertRefusedAfter(firstBatches, MALFORMED, "joined");
    fromPath(joined, DecodeOptions.defaults()).assertRefusedAfter(0, MALFORMED, "joined");
  }

  @Test
  void refusesBytesAfterTheEnd() {
    for (Outcome outcome : bothWays(Streams.concat(numbersFile(2), Wire.text("\n")))) {
      outcome.assertRefusedAfter(2, TRUNCATED, "other bytes follow");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, -1, Integer.MIN_VALUE, Integer.MAX_VALUE, 1 << 20, 3})
  void refusesAFooterOfAnImpossibleLength(int length) {
    byte[] file = numbersFile(1);
    Wire.view(file).putInt(file.length - 10, length);

    Outcome.of(file).assertRefusedAfter(1, MALFORMED);
    fromPath(file, DecodeOptions.defaults()).assertRefusedAfter(0, MALFORMED);
  }

  @ParameterizedTest
  @CsvSource({
    "-8, 200, 8",
    "9223372036854775807, 200, 8",
    "8, -1, 8",
    "8, 2147483647, 8",
    "8, 200, -1",
    "8, 200, 9223372036854775807",
    "9, 16, 0"
  })
  void refusesABlockThatIsNoMessage(long offset, int metadataLength, long bodyLength) {
    var block = new Footer.Block(offset, metadataLength, bodyLength);
    byte[] file =
        FileLayout.NO_SCHEMA.file(Words.stream(batch(), batch()), blocks -> List.of(block));

    bothWays(file).forEach(outcome -> outcome.assertRefusedAfter(0, MALFORMED));
  }

  @Test
  void refusesAFooterThatListsOneBatchOverAndOver() {
    byte[] file =
        FileLayout.NO_SCHEMA.file(
            Words.stream(batch()), blocks -> Collections.nCopies(50, blocks.get(0)));

    bothWays(file).forEach(outcome -> outcome.assertRefusedAfter(0, MALFORMED, "overlap"));
  }

  @Test
  void aPathFollowsTheFooterAndAFluxSaysWhereItCouldNot() {
    RawStream raw = Words.stream(dictionary("a", "b"), batch(0), batch(1));
    byte[] reordered = USUAL.file(raw, blocks -> List.of(blocks.get(1), blocks.get(0)));
    byte[] partlyListed = USUAL.file(raw, blocks -> blocks.subList(0, 1));

    assertThat(fromPath(reordered, SMALL).values()).containsExactly("b", "a");
    assertThat(fromPath(partlyListed, SMALL).values()).containsExactly("a");
    Outcome.of(reordered).assertRefusedAfter(2, UNSUPPORTED, "another order", "from a path");
    Outcome.of(partlyListed).assertRefusedAfter(2, MALFORMED, "the footer lists");
  }

  @Test
  void readsAnOldFramingWhoseFirstByteLooksLikePadding() {
    RawBatch first = RawBatch.of(1, Wire.longs(5));
    byte[] flatBuffer = Arrays.copyOf(first.message().flatBuffer(), 256);
    var block = new Footer.Block(8, 260, 8);
    byte[] footer =
        Footer.write(Streams.NUMBERS, List.of(), List.of(), List.of(block), Metadata.EMPTY)
            .toArray();
    byte[] file =
        Streams.concat(Wire.text("ARROW1\0\0"), Wire.ints(256), flatBuffer, Wire.longs(5), footer);

    assertThat(bothWays(file)).extracting(Outcome::values).containsOnly(List.of(5L));
  }

  private static RawStream repeated(RawBatch batch, RawBatch... before) {
    RawStream raw = Words.stream(before);
    raw.batches.addAll(Collections.nCopies(100, batch));
    return raw;
  }

  private static byte[] numbersFile(int batches) {
    return ArrowMessages.encodeStream(
        Streams.NUMBERS,
        Collections.nCopies(batches, Streams.numbers(0, 1000)),
        EncodeOptions.defaults().withFormat(Format.FILE));
  }

  private List<Outcome> bothWays(byte[] file) {
    return List.of(Outcome.of(file), fromPath(file, DecodeOptions.defaults()));
  }

  private Outcome fromPath(byte[] file, DecodeOptions options) {
    try {
      return Outcome.of(ArrowFlux.read(Files.write(directory.resolve("a.arrow"), file), options));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
