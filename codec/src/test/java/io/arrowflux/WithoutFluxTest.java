package io.arrowflux;

import static io.arrowflux.error.ArrowException.Kind.TRUNCATED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.handmade.Outcome;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.ipc.Frame;
import io.arrowflux.schema.Metadata;
import io.arrowflux.testing.Chunker;
import io.arrowflux.testing.Edge;
import io.arrowflux.testing.Faults;
import io.arrowflux.testing.Plain;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Seeded;
import io.arrowflux.testing.Streams;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;

/** What is particular to the edges that need no Reactor. {@link Edge} covers what they share. */
class WithoutFluxTest {
  private static final RecordBatch A = Streams.numbers(0, 3);

  private final ByteArrayOutputStream written = new ByteArrayOutputStream();

  @Seeded
  void everyEncoderWritesTheSameBytes(long seed) throws IOException {
    Sample sample = Sample.of(seed);
    EncodeOptions options = Sample.options(Sample.random(~seed));
    byte[] expected = Chunker.join(ArrowFlux.encode(sample.stream(), options));

    try (ArrowOutput out = ArrowOutput.open(written, sample.schema(), options)) {
      for (RecordBatch batch : sample.batches()) {
        out.write(batch);
      }
      out.finish();
    }

    assertThat(written.toByteArray()).isEqualTo(expected);
  }

  @Seeded
  void framesSurviveACarrierThatKnowsOnlyTwoBuffers(long seed) {
    Sample sample = Sample.of(seed);
    Flux<Frame> carried =
        ArrowFlux.encodeFrames(sample.stream(), Sample.options(Sample.random(~seed)))
            .map(frame -> ArrowMessages.frame(frame.metadata(), frame.body()));

    assertThat(Plain.rows(Streams.all(ArrowFlux.decodeFrames(carried, Streams.STRICT))))
        .isEqualTo(sample.rows());
  }

  @Test
  void anOutputThatAnExceptionLeavesDoesNotLookFinished() {
    assertThatThrownBy(
            () -> {
              try (ArrowOutput out = ArrowOutput.open(written, Streams.NUMBERS)) {
                out.write(A);
                throw new IOException("the source failed");
              }
            })
        .hasMessage("the source failed");

    Outcome.of(written.toByteArray()).assertRefusedAfter(1, TRUNCATED);
  }

  @Test
  void anOutputTakesNothingAfterARefusedBatch() throws IOException {
    try (ArrowOutput out = ArrowOutput.open(written, Streams.NUMBERS)) {
      Faults.assertMismatch(() -> out.write(Streams.batchOf(Column.ofInts(1))), "expected");
      assertThatThrownBy(out::finish).isInstanceOf(IllegalStateException.class);
    }

    Outcome.of(written.toByteArray()).assertRefusedAfter(0, TRUNCATED);
  }

  @Test
  void anInputThatFailedDoesNotGoOnToLookEnded() throws IOException {
    byte[] bytes = Streams.encode(A);
    var failsOnce =
        new InputStream() {
          private boolean failed;

          @Override
          public int read() throws IOException {
            return read(new byte[1], 0, 1);
          }

          @Override
          public int read(byte[] target, int at, int count) throws IOException {
            if (failed) {
              return -1;
            }
            failed = true;
            throw new IOException("reset");
          }
        };
    var start = new ByteArrayInputStream(bytes, 0, bytes.length - 8);

    try (ArrowInput in = ArrowInput.open(new SequenceInputStream(start, failsOnce))) {
      assertThat(in.next()).isEqualTo(A);
      assertThatThrownBy(in::hasNext).hasRootCauseMessage("reset");
      assertThatThrownBy(in::hasNext).hasRootCauseMessage("reset");
    }
  }

  @Test
  void aDecoderThatStopsAtTheMarkerLeavesWhatFollows() {
    ByteBuffer chunk = ByteBuffer.wrap(Streams.concat(Streams.encode(A), new byte[] {1, 2}));
    List<RecordBatch> batches = new ArrayList<>();

    boolean goesOn =
        ArrowDecoder.create(DecodeOptions.defaults().withStopAtEndMarker(true))
            .decode(chunk, batches::add);

    assertThat(goesOn).isFalse();
    assertThat(batches).containsExactly(A);
    assertThat(chunk.remaining()).isEqualTo(2);
  }

  @Test
  void aFootersMetadataGoesOutAndComesBack() {
    Metadata footer = Metadata.of("rows", "3");
    List<Metadata> heard = new ArrayList<>();
    byte[] file =
        Streams.encode(
            EncodeOptions.defaults().withFormat(Format.FILE).withFooterMetadata(() -> footer), A);

    ArrowMessages.decodeStream(
        ByteBuffer.wrap(file), DecodeOptions.defaults().withFooterListener(heard::add));

    assertThat(heard).containsExactly(footer);
  }
}
