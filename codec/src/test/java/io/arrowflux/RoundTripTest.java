package io.arrowflux;

import static io.arrowflux.testing.Streams.STRICT;
import static io.arrowflux.testing.Streams.all;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.testing.Chunker;
import io.arrowflux.testing.Plain;
import io.arrowflux.testing.Sample;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RoundTripTest {
  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 200));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void randomStreamsComeBackWhateverTheOptionsAndChunks(long seed) {
    Sample sample = Sample.of(seed);
    Random random = Sample.random(~seed);
    assertThat(Plain.rows(sample.batches())).isEqualTo(sample.rows());

    for (Format format : Format.values()) {
      EncodeOptions options =
          EncodeOptions.defaults()
              .withFormat(format)
              .withAlignment(random.nextBoolean() ? 8 : 64)
              .withCompression(Sample.pick(random, List.of(Compression.values())))
              .withDictionaryDeltas(random.nextBoolean());
      Chunker chunker = Sample.pick(random, List.of(Chunker.values()));
      boolean zeroCopy = chunker != Chunker.OVERWRITING && random.nextBoolean();

      byte[] bytes = Chunker.join(ArrowFlux.encode(sample.stream(), options));
      List<RecordBatch> decoded =
          all(ArrowFlux.decode(chunker.cut(bytes), STRICT.withZeroCopy(zeroCopy)));

      assertThat(bytes).isEqualTo(sample.encode(options));
      assertThat(ArrowMessages.decodeSchema(ByteBuffer.wrap(bytes))).isEqualTo(sample.schema());
      assertThat(Plain.rows(decoded)).isEqualTo(sample.rows());
      assertThat(decoded).isEqualTo(sample.batches()).hasSameHashCodeAs(sample.batches());
    }
  }
}
