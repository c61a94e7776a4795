package io.arrowflux.handmade;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.testing.Chunker;
import io.arrowflux.testing.Edge;
import io.arrowflux.testing.Plain;
import io.arrowflux.testing.Streams;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import reactor.core.publisher.Flux;

/** What a decoder delivered, and the error that followed, or null. */
public record Outcome(List<RecordBatch> batches, Throwable error) {
  public static Outcome of(Flux<RecordBatch> decoded) {
    var error = new AtomicReference<Throwable>();
    List<RecordBatch> batches = Streams.all(decoded.doOnError(error::set).onErrorComplete());
    return new Outcome(batches, error.get());
  }

  public static Outcome of(byte[] input) {
    return of(input, DecodeOptions.defaults());
  }

  public static Outcome of(byte[] input, DecodeOptions options) {
    Outcome outcome = of(ArrowFlux.decode(Chunker.RANDOM.cut(input), options));
    for (Edge edge : Edge.values()) {
      Outcome other = of(edge.decode(Chunker.RANDOM.cut(input), options, ArrowStream::batches));
      assertThat(other.outline())
          .as("through %s: %s", edge, other.error)
          .isEqualTo(outcome.outline());
    }
    return outcome;
  }

  /** What every way into the decoder has to agree on. */
  private List<Object> outline() {
    List<Integer> sizes = batches.stream().map(RecordBatch::rowCount).toList();
    return error instanceof ArrowException fault
        ? List.of(sizes, fault.kind(), fault.byteOffset(), fault.fieldPath())
        : List.of(sizes, String.valueOf(error));
  }

  /** Asserts that there was no error. */
  public List<List<Object>> rows() {
    if (error != null) {
      throw new AssertionError("the input was refused", error);
    }
    return Plain.rows(batches);
  }

  /** The first column of {@link #rows}. */
  public List<Object> values() {
    return rows().stream().map(row -> row.get(0)).toList();
  }

  /** Asserts how many batches came first, and that the error has a kind, a place and words. */
  public ArrowException assertRefusedAfter(int sound, ArrowException.Kind kind, String... words) {
    assertThat(error).isInstanceOf(ArrowException.class);
    List.of(words).forEach(word -> assertThat(error).hasMessageContaining(word));
    var refusal = (ArrowException) error;
    assertThat(refusal.kind()).as(refusal.getMessage()).isEqualTo(kind);
    assertThat(refusal.byteOffset()).isPresent();
    assertThat(batches).hasSize(sound);
    return refusal;
  }
}
