package io.arrowflux.ipc.decode;

import static io.arrowflux.error.ArrowException.Kind.MALFORMED;
import static io.arrowflux.error.ArrowException.Kind.MISMATCH;
import static io.arrowflux.error.ArrowException.Kind.NOT_ARROW;
import static io.arrowflux.error.ArrowException.Kind.TRUNCATED;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowFlux;
import io.arrowflux.handmade.FileLayout;
import io.arrowflux.handmade.Outcome;
import io.arrowflux.handmade.RawBatch;
import io.arrowflux.handmade.RawStream;
import io.arrowflux.handmade.Wire;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.Chunker;
import io.arrowflux.testing.Streams;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

class SeveralStreamsTest {
  private final byte[] numbers = Streams.encode(Streams.numbers(0, 2));

  @Test
  void streamsWithEqualFieldsContinueEachWithItsOwnDictionariesFramingAndByteOrder() {
    RawStream old = Words.stream(Words.dictionary("b"), Words.batch(0)).toBigEndian().toV4();
    old.legacyFraming = true;
    Schema annotated = Words.SCHEMA.withMetadata(Metadata.of("part", "3"));
    byte[] input =
        Streams.concat(
            Words.stream(Words.dictionary("a"), Words.batch(0)).bytes(),
            old.bytes(),
            Words.stream().bytes(),
            new RawStream(annotated, Words.dictionary("c"), Words.batch(0)).bytes());

    assertThat(Outcome.of(input).values()).containsExactly("a", "b", "c");
  }

  @Test
  void aStreamNeedNotHaveEndedForTheNextToStart() {
    byte[] foreign = Streams.unpromised(numbers);
    byte[] input = Streams.concat(Arrays.copyOf(foreign, foreign.length - 8), numbers);

    assertThat(Outcome.of(input).values()).containsExactly(0L, 1L, 0L, 1L);
  }

  @Test
  void otherFieldsAreAnErrorThatPointsToDecodeEach() {
    byte[] input = Streams.concat(numbers, Words.stream().bytes());

    Outcome.of(input).assertRefusedAfter(1, MISMATCH, "decodeEach", "n: int64", "word: ");
    assertThat(
            Streams.all(
                ArrowFlux.decodeEach(Chunker.RANDOM.cut(input), in -> Mono.just(in.schema()))))
        .containsExactly(Streams.NUMBERS, Words.SCHEMA);
  }

  @Test
  void nothingButAStreamMayFollowTheEndMarker() {
    byte[] batch = RawBatch.of(1, Wire.longs(5)).framed();

    Outcome.of(Streams.concat(numbers, batch))
        .assertRefusedAfter(1, MALFORMED, "after the end marker");
    Outcome.of(Streams.concat(numbers, new byte[8]))
        .assertRefusedAfter(1, NOT_ARROW, "after the end marker");
    Outcome.of(Streams.concat(numbers, new byte[] {-1})).assertRefusedAfter(1, TRUNCATED);
    byte[] thenFile = Streams.concat(numbers, FileLayout.STREAM_AT_BYTE_8.file(Words.stream()));
    Outcome.of(ArrowFlux.decode(Chunker.WHOLE.cut(thenFile)))
        .assertRefusedAfter(1, NOT_ARROW, "an Arrow file");
  }
}
