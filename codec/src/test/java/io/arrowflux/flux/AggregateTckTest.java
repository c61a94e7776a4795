package io.arrowflux.flux;

import io.arrowflux.Aggregate;
import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.testing.Streams;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

public class AggregateTckTest extends OperatorVerification<RecordBatch> {
  @Override
  public Publisher<RecordBatch> createPublisher(long elements) {
    return operator(batches(elements));
  }

  @Override
  public Publisher<RecordBatch> createFailedPublisher() {
    return operator(failed());
  }

  @Override
  public long maxElementsFromPublisher() {
    return 1;
  }

  private static Flux<RecordBatch> operator(Flux<RecordBatch> rows) {
    return ArrowStream.of(Streams.NUMBERS, rows)
        .groupBy("n")
        .aggregate(Aggregate.count())
        .batches();
  }
}
