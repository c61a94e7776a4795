package io.arrowflux.ipc.decode;

import static io.arrowflux.error.ArrowException.Kind.TRUNCATED;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowFlux;
import io.arrowflux.error.ArrowException;
import io.arrowflux.handmade.FileLayout;
import io.arrowflux.handmade.Outcome;
import io.arrowflux.handmade.RawStream;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.ipc.Frame;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.Chunker;
import io.arrowflux.testing.Faults;
import io.arrowflux.testing.Plain;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Streams;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.test.StepVerifier;

class TruncationTest {
  private static final Schema SCHEMA =
      Schema.of(Field.nullable("d", DataType.dictionaryOf(DataType.INT8, DataType.UTF8)));

  private final Sample sample = Sample.of(1, SCHEMA, 3, 0, 5);

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aStreamCutAtEveryByteEndsCleanlyOnlyBetweenMessages(boolean legacy) {
    RawStream raw = RawStream.of(sample.encode());
    raw.legacyFraming = legacy;
    byte[] stream = raw.bytes();
    List<Frame> frames = Streams.frames(stream);

    for (int index = 0; index < frames.size(); index++) {
      int start = (int) frames.get(index).offset();
      int end = index + 1 < frames.size() ? (int) frames.get(index + 1).offset() : stream.length;
      int sound = batchesIn(frames.subList(0, index));
      // Fewer bytes of the old framing cannot be told from foreign input.
      for (int cut = start + (legacy && index == 0 ? 4 : 1); cut < end; cut++) {
        ArrowException refusal =
            Outcome.of(Arrays.copyOf(stream, cut)).assertRefusedAfter(sound, TRUNCATED, "missing");

        assertThat(refusal.byteOffset()).hasValue(start);
        assertThat(refusal.messageIndex()).hasValue(index);
      }
      int whole = batchesIn(frames.subList(0, index + 1));
      assertThat(Outcome.of(Arrays.copyOf(stream, end)).rows())
          .isEqualTo(Plain.rows(sample.batches().subList(0, whole)));
    }
  }

  @Test
  void saysHowManyBytesOfWhichPartAreMissing() {
    byte[] stream = Streams.encode(Streams.numbers(0, 8));
    Frame batch = Streams.frames(stream).get(1);
    int start = (int) batch.offset();
    int metadata = batch.metadata().remaining();

    Outcome.of(Arrays.copyOf(stream, start + 3))
        .assertRefusedAfter(0, TRUNCATED, "5 bytes of a message's prefix");
    Outcome.of(Arrays.copyOf(stream, start + 8 + metadata - 9))
        .assertRefusedAfter(
            0, TRUNCATED, "9 of the " + metadata + " bytes of a message's metadata");
    Outcome.of(Arrays.copyOf(stream, start + 8 + metadata + 4))
        .assertRefusedAfter(0, TRUNCATED, "60 of the 64 bytes of a message's body");
  }

  @Test
  void aStreamOfOursThatIsCutBetweenMessagesIsTruncated() {
    byte[] stream = sample.encode();
    List<Frame> frames = Streams.frames(stream);

    for (int index = 1; index < frames.size(); index++) {
      byte[] cut = Arrays.copyOf(stream, (int) frames.get(index).offset());
      int sound = batchesIn(frames.subList(0, index));
      Outcome.of(cut).assertRefusedAfter(sound, TRUNCATED, "end marker");
      Outcome.of(Streams.concat(cut, stream)).assertRefusedAfter(sound, TRUNCATED, "end marker");
      StepVerifier.create(
              ArrowFlux.decodeFrames(ArrowFlux.encodeFrames(sample.stream()).take(index)))
          .expectNextCount(sound)
          .verifyErrorSatisfies(error -> Faults.assertFault(error, TRUNCATED, "end marker"));
    }
  }

  @Test
  void theEndMarkerCanBeRequired() {
    DecodeOptions options = DecodeOptions.defaults().withRequireEndMarker(true);
    byte[] stream = Streams.unpromised(sample.encode());
    byte[] open = Arrays.copyOf(stream, stream.length - 8);

    assertThat(Outcome.of(stream, options).rows()).isEqualTo(sample.rows());
    Outcome.of(open, options).assertRefusedAfter(3, TRUNCATED, "requireEndMarker");
    Outcome.of(Streams.concat(open, stream), options)
        .assertRefusedAfter(3, TRUNCATED, "requireEndMarker");
  }

  @ParameterizedTest
  @EnumSource
  void aFileCutAtAnyByteIsTruncated(FileLayout layout) {
    byte[] file = layout.file(RawStream.of(Streams.encode(Streams.numbers(0, 2))));

    for (int cut = 1; cut < file.length; cut++) {
      Outcome outcome = Outcome.of(Arrays.copyOf(file, cut));

      outcome.assertRefusedAfter(Math.min(1, outcome.batches().size()), TRUNCATED);
    }
  }

  @Test
  void aFileCutInItsFooterStillGivesBatchesWhoseDictionariesCameLast() {
    byte[] file =
        Chunker.join(
            ArrowFlux.encode(sample.stream(), EncodeOptions.defaults().withFormat(Format.FILE)));

    Outcome.of(Arrays.copyOf(file, file.length - 20)).assertRefusedAfter(3, TRUNCATED, "footer");
  }

  @Test
  void soDoesOneWhoseSourceFailsThere() {
    byte[] file =
        Chunker.join(
            ArrowFlux.encode(sample.stream(), EncodeOptions.defaults().withFormat(Format.FILE)));
    var lost = new IOException("lost");
    Flux<ByteBuffer> chunks =
        Flux.just(ByteBuffer.wrap(file, 0, file.length - 20)).concatWith(Flux.error(lost));

    StepVerifier.create(ArrowFlux.decode(chunks))
        .expectNextCount(3)
        .verifyErrorMatches(lost::equals);
  }

  private static int batchesIn(List<Frame> frames) {
    return (int) frames.stream().filter(frame -> frame.kind() == Frame.Kind.RECORD_BATCH).count();
  }
}
