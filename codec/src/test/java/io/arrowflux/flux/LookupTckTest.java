package io.arrowflux.flux;

import io.arrowflux.ArrowStream;
import io.arrowflux.LookupTable;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.testing.Streams;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

public class LookupTckTest extends OperatorVerification<RecordBatch> {
  @Override
  public Publisher<RecordBatch> createPublisher(long elements) {
    return operator(batches(elements));
  }

  @Override
  public Publisher<RecordBatch> createFailedPublisher() {
    return operator(failed());
  }

  private static Flux<RecordBatch> operator(Flux<RecordBatch> rows) {
    return ArrowStream.of(Streams.NUMBERS, rows)
        .innerJoin(LookupTable.of(Streams.numbers(0, 1), "n"))
        .batches();
  }
}
