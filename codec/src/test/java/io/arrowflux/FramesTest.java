package io.arrowflux;

import static io.arrowflux.testing.Streams.all;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.Format;
import io.arrowflux.ipc.Frame;
import io.arrowflux.schema.DataType;
import io.arrowflux.testing.Chunker;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Seeded;
import io.arrowflux.testing.Streams;
import java.util.List;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;

class FramesTest {
  @Seeded
  void framingAndUnframingChangeNoByte(long seed) {
    byte[] bytes =
        Sample.of(seed).encode(Sample.options(Sample.random(~seed)).withFormat(Format.STREAM));
    List<Frame> frames = all(ArrowFlux.frames(Chunker.OVERWRITING.cut(bytes)));

    assertThat(Chunker.join(ArrowFlux.unframe(Flux.fromIterable(frames)))).isEqualTo(bytes);
  }

  @Test
  void framesDescribeTheirMessages() {
    RecordBatch batch =
        Streams.batchOf(Column.of(DataType.dictionaryOf(DataType.INT8, DataType.INT64), 5, 5, 6));
    byte[] bytes = Streams.encode(batch);
    List<Frame> frames = Streams.frames(bytes);

    assertThat(frames).map(Frame::kind).containsExactly(Frame.Kind.values());
    assertThat(frames).map(Frame::rowCount).containsExactly(0L, 2L, 3L, 0L);
    assertThat(frames)
        .flatMap(frame -> frame.schema().stream().toList())
        .containsExactly(batch.schema());
    assertThat(frames)
        .allMatch(frame -> frame.metadata().isReadOnly() && frame.body().isReadOnly());
    assertThat(frames.get(3).offset()).isEqualTo(bytes.length - 8);
  }

  @Test
  void aRelayCanDropBatchesWithoutReadingThem() {
    Flux<Frame> frames =
        ArrowFlux.frames(
            Chunker.RANDOM.cut(Streams.encode(Streams.numbers(0, 2), Streams.numbers(2, 9))));

    assertThat(
            all(ArrowFlux.decode(ArrowFlux.unframe(frames.filter(frame -> frame.rowCount() != 2)))))
        .containsExactly(Streams.numbers(2, 9));
  }
}
