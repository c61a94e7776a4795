package io.arrowflux.ipc.decode;

import static io.arrowflux.error.ArrowException.Kind.LIMIT_EXCEEDED;
import static io.arrowflux.error.ArrowException.Kind.MALFORMED;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import io.arrowflux.ArrowFlux;
import io.arrowflux.handmade.Outcome;
import io.arrowflux.handmade.RawBatch;
import io.arrowflux.handmade.RawStream;
import io.arrowflux.handmade.Wire;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.framing.Framer;
import io.arrowflux.testing.Chunker;
import io.arrowflux.testing.Streams;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import org.apache.arrow.flatbuf.CompressionType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;

class LimitsTest {
  private static final DecodeOptions DEFAULTS = DecodeOptions.defaults();
  private static final int SHARED_BYTES = 8000;

  private final RawStream growing =
      RawStream.of(Streams.encode(Streams.numbers(0, 10), Streams.numbers(0, 1000)));

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aBodyMayReachItsLimitAsSentAndDecompressed(boolean compressed) {
    if (compressed) {
      growing.lastBatch().compress(CompressionType.ZSTD, Zstd::compress);
    }

    assertThat(Outcome.of(growing.bytes(), DEFAULTS.withMaxBodyBytes(8000)).rows()).hasSize(1010);
    Outcome.of(growing.bytes(), DEFAULTS.withMaxBodyBytes(7999))
        .assertRefusedAfter(1, LIMIT_EXCEEDED, "8000 bytes", "7999", "maxBodyBytes");
  }

  @Test
  void aSizePastItsLimitIsRefusedBeforeItsBytesCome() {
    growing.lastBatch().announcedBodyLength = 1L << 40;

    Outcome.of(ArrowFlux.decode(Chunker.WHOLE.cut(growing.bytes()).concatWith(Flux.never())))
        .assertRefusedAfter(1, LIMIT_EXCEEDED, "maxBodyBytes");
    Outcome.of(Wire.ints(-1, 1008), DEFAULTS.withMaxMetadataBytes(1000))
        .assertRefusedAfter(0, LIMIT_EXCEEDED, "1008 bytes", "maxMetadataBytes");
  }

  @Test
  void aHeaderAloneDoesNotReserveWhatItAnnounces() {
    RawBatch header = RawBatch.of(0);
    header.announcedBodyLength = 1L << 30;
    Framer framer = Framer.afterSchema(DEFAULTS.withMaxBodyBytes(1 << 30));

    assertThat(framer.next(ByteBuffer.wrap(Streams.concat(header.framed(), new byte[10]))))
        .isNull();
    assertThat(framer.partialBytes()).isBetween(10L, 1000L);
  }

  @Test
  void replacementsFreeWhatDeltasAddUpTo() {
    DecodeOptions options = DEFAULTS.withMaxDictionaryBytes(10_000);
    RawStream replacing = Words.stream();
    RawStream adding = Words.stream();
    for (int i = 0; i < 50; i++) {
      replacing.batches.addAll(List.of(Words.dictionary("w".repeat(3000)), Words.batch(0)));
      adding.batches.addAll(List.of(Words.delta("w".repeat(3000)), Words.batch(0)));
    }

    assertThat(Outcome.of(replacing.bytes(), options).rows()).hasSize(50);
    Outcome.of(adding.bytes(), options).assertRefusedAfter(3, LIMIT_EXCEEDED, "maxDictionaryBytes");
  }

  @Test
  void buffersMayOverlapUpToFourTimesTheMessage() {
    assertThat(Outcome.of(sharing(4).bytes()).rows()).hasSize(1000);
    Outcome.of(sharing(5).bytes()).assertRefusedAfter(0, MALFORMED, "overlap");
    Outcome.of(sharing(5).bytes(), Streams.STRICT).assertRefusedAfter(0, MALFORMED, "overlap");
  }

  @Test
  void buffersThatOverlapCountInFullTowardsTheLimits() {
    Outcome.of(sharing(4).bytes(), DEFAULTS.withMaxBodyBytes(2 * SHARED_BYTES))
        .assertRefusedAfter(0, LIMIT_EXCEEDED, "maxBodyBytes");

    byte[] deltas = HostileInputs.asDictionaryOfStructs(sharing(4)).bytes();

    Outcome.of(deltas, DEFAULTS.withMaxDictionaryBytes(6 * SHARED_BYTES))
        .assertRefusedAfter(0, LIMIT_EXCEEDED, "maxDictionaryBytes");
  }

  @Test
  void selectingAColumnManyTimesIsNoOverlap() {
    DecodeOptions options = DEFAULTS.withMaxBodyBytes(8000).withColumns(new int[9]);

    assertThat(Outcome.of(growing.bytes(), options).rows())
        .hasSize(1010)
        .last()
        .isEqualTo(Collections.nCopies(9, 999L));
  }

  private static RawStream sharing(int columns) {
    return HostileInputs.columnsSharingOneBuffer(columns, SHARED_BYTES);
  }
}
