package io.arrowflux;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arrowflux.column.BatchBuilder;
import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.testing.Chunker;
import io.arrowflux.testing.Plain;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Seeded;
import io.arrowflux.testing.Streams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.publisher.Flux;

/** Each way to save work gives what the plain way does. */
class FastPathsTest {
  private static final DecodeOptions REUSING = Streams.STRICT.withReusedMemory(true);

  @TempDir Path folder;

  @Seeded
  void reusedMemory(long seed) {
    Sample sample = large(seed);
    byte[] bytes = sample.encode(Sample.options(Sample.random(~seed)));

    Flux<RecordBatch> decoded = ArrowFlux.decode(Chunker.RANDOM.cut(bytes), REUSING);

    assertThat(Plain.rows(Streams.all(decoded.map(RecordBatch::copy)))).isEqualTo(sample.rows());
  }

  @ParameterizedTest
  @EnumSource
  void aReusedBatchThrowsAfterItsScopeAndNeverShowsOtherRows(Compression compression) {
    byte[] bytes =
        Streams.encode(
            EncodeOptions.defaults().withCompression(compression),
            Streams.numbers(0, 5_000),
            Streams.numbers(5_000, 5_000));

    List<Column> slices =
        Streams.all(
            ArrowFlux.decode(Chunker.cut(bytes, 1_000), REUSING)
                .map(batch -> batch.column(0).slice(1, 2)));

    for (Column slice : slices) {
      assertThatThrownBy(() -> slice.getLong(0)).isInstanceOf(IllegalStateException.class);
      assertThatThrownBy(slice::toLongArray).isInstanceOf(IllegalStateException.class);
    }
  }

  @Seeded
  void skippedColumnsAndMappedFiles(long seed) throws IOException {
    Sample sample = large(seed);
    Random random = Sample.random(~seed);
    int[] positions = random.ints(random.nextInt(3), 0, sample.schema().fields().size()).toArray();
    DecodeOptions some = Streams.STRICT.withColumns(positions);
    byte[] bytes = sample.encode(Sample.options(random));
    Path path = Files.write(folder.resolve("sample"), bytes);
    List<RecordBatch> expected =
        sample.batches().stream().map(all -> all.select(positions)).toList();

    assertThat(Streams.all(ArrowFlux.decode(Chunker.RANDOM.cut(bytes), some))).isEqualTo(expected);
    assertThat(Streams.all(ArrowFlux.read(path, some))).isEqualTo(expected);
    assertThat(Streams.all(ArrowFlux.read(path, some.withZeroCopy(true)))).isEqualTo(expected);
  }

  @Seeded
  void takeAndConcatAgreeWithABuilder(long seed) {
    Sample sample = large(seed);
    Random random = Sample.random(~seed);
    RecordBatch batch = sample.batches().get(0);
    int[] rows = random.ints(random.nextInt(200), 0, batch.rowCount()).toArray();
    BatchBuilder taken = RecordBatch.builder(sample.schema());
    IntStream.of(rows).forEach(row -> taken.addRows(batch.slice(row, 1)));
    BatchBuilder joined = RecordBatch.builder(sample.schema());
    sample.batches().forEach(joined::addRows);

    assertThat(Streams.decode(Streams.encode(batch.take(rows)))).containsExactly(taken.build());
    assertThat(RecordBatch.concat(sample.batches())).isEqualTo(joined.build());
  }

  /** Bodies must have some kilobytes before skipping and lending begin. */
  private static Sample large(long seed) {
    return Sample.of(seed, Sample.of(seed).schema(), 300, 3, 250);
  }
}
