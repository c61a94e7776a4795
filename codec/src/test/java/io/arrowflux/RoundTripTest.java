package io.arrowflux;

import static io.arrowflux.testing.Streams.STRICT;
import static io.arrowflux.testing.Streams.all;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.testing.Chunker;
import io.arrowflux.testing.Plain;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Seeded;
import io.arrowflux.testing.Streams;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;

class RoundTripTest {
  @Seeded
  void randomStreamsComeBackWhateverTheOptionsAndChunks(long seed) {
    Sample sample = Sample.of(seed);
    Random random = Sample.random(~seed);
    assertThat(Plain.rows(sample.batches())).isEqualTo(sample.rows());

    for (Format format : Format.values()) {
      EncodeOptions options = Sample.options(random).withFormat(format);
      Chunker chunker = Sample.pick(random, List.of(Chunker.values()));
      boolean zeroCopy = chunker != Chunker.OVERWRITING && random.nextBoolean();

      byte[] bytes = Chunker.join(ArrowFlux.encode(sample.stream(), options));
      List<RecordBatch> decoded =
          all(ArrowFlux.decode(chunker.cut(bytes), STRICT.withZeroCopy(zeroCopy)));

      if (format == Format.STREAM) {
        assertThat(bytes).isEqualTo(sample.encode(options));
      } else { // a file that is made in one piece has its merged dictionaries first
        assertThat(Streams.decode(sample.encode(options))).isEqualTo(sample.batches());
      }
      assertThat(ArrowMessages.decodeSchema(ByteBuffer.wrap(bytes))).isEqualTo(sample.schema());
      assertThat(Plain.rows(decoded)).isEqualTo(sample.rows());
      assertThat(decoded).isEqualTo(sample.batches()).hasSameHashCodeAs(sample.batches());
    }
  }
}
