package io.arrowflux.flux;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.testing.Streams;
import java.io.IOException;
import org.reactivestreams.tck.PublisherVerification;
import org.reactivestreams.tck.TestEnvironment;
import reactor.core.publisher.Flux;

/** The Reactive Streams TCK, for an operator over a source of one-row batches. */
abstract class OperatorVerification<T> extends PublisherVerification<T> {
  private static final long SIGNAL_MILLIS = Streams.PATIENCE.toMillis();
  private static final long SILENCE_MILLIS = 20;

  OperatorVerification() {
    super(new TestEnvironment(SIGNAL_MILLIS, SILENCE_MILLIS, SILENCE_MILLIS), SILENCE_MILLIS);
  }

  static Flux<RecordBatch> batches(long count) {
    RecordBatch batch = Streams.numbers(0, 1);
    return Flux.<RecordBatch>generate(sink -> sink.next(batch)).take(count);
  }

  static <I> Flux<I> failed() {
    return Flux.error(new IOException("gone"));
  }
}
