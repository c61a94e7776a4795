package io.arrowflux.released;

import static io.arrowflux.released.ReleasedSamples.BATCHES;
import static io.arrowflux.released.ReleasedSamples.NOON;
import static io.arrowflux.released.ReleasedSamples.SCHEMA;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowMessages;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.schema.Schema;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;

/** What each release wrote keeps opening, though today's writer lays it out differently. */
@ParameterizedClass
@ValueSource(strings = {"c8a41e8", "9983068"})
class ReleasedOutputTest {
  @Parameter String release;

  private static final DecodeOptions STRICT = DecodeOptions.defaults().withStrict(true);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "none.arrows",
        "lz4.arrows",
        "zstd.arrows",
        "deltas.arrows",
        "none.arrow",
        "lz4.arrow",
        "zstd.arrow"
      })
  void streamsAndFilesOpenInEveryWay(String name) throws Exception {
    ByteBuffer bytes = bytes(name);
    Flux<ByteBuffer> singleBytes = Flux.range(0, bytes.limit()).map(at -> bytes.slice(at, 1));

    assertThat(ArrowMessages.decodeSchema(bytes)).isEqualTo(SCHEMA);
    assertThat(ArrowMessages.decodeStream(bytes, STRICT)).isEqualTo(BATCHES);
    assertThat(ArrowFlux.decode(singleBytes).collectList().block()).isEqualTo(BATCHES);
    assertThat(ArrowFlux.read(path(name)).collectList().block()).isEqualTo(BATCHES);
  }

  @ParameterizedTest
  @ValueSource(strings = {"none.batch", "lz4.batch", "zstd.batch"})
  void bareBatchesOpenWithTheStoredSchemaOrTheProgramsOwn(String name) throws Exception {
    Schema stored = ArrowMessages.decodeSchema(bytes("schema.message"));

    assertThat(ArrowMessages.decodeBatch(stored, bytes(name), STRICT)).isEqualTo(BATCHES.get(1));
    assertThat(ArrowMessages.decodeBatch(SCHEMA, bytes(name), STRICT)).isEqualTo(BATCHES.get(1));
  }

  @Test
  void zonesAndMapsThatOthersRefuseStillOpen() throws Exception {
    RecordBatch batch = ArrowMessages.decodeStream(bytes("lenient.arrows")).get(0);

    assertThat(batch.columns())
        .map(column -> column.get(0))
        .containsExactly(NOON, NOON, NOON, Map.of("a", 1));
  }

  @ParameterizedTest
  @ValueSource(strings = {"lz4.arrow", "zstd.arrow"})
  void theFirstReleasesFilesHaveRawBuffersAndLateDictionaries(String name) throws Exception {
    assumeTrue(release.equals("c8a41e8"));
    List<Frame> frames = ArrowFlux.frames(Flux.just(bytes(name))).collectList().block();

    assertThat(frames)
        .map(Frame::kind)
        .containsSubsequence(Frame.Kind.RECORD_BATCH, Frame.Kind.DICTIONARY_BATCH);
    assertThat(frames.get(1).body().order(ByteOrder.LITTLE_ENDIAN).getLong()).isEqualTo(-1);
  }

  private ByteBuffer bytes(String name) throws IOException, URISyntaxException {
    return ByteBuffer.wrap(Files.readAllBytes(path(name)));
  }

  private Path path(String name) throws URISyntaxException {
    return Path.of(ReleasedOutputTest.class.getResource(release + "/" + name).toURI());
  }
}
