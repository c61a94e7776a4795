package io.arrowflux.flux;

import io.arrowflux.ArrowFlux;
import io.arrowflux.RebatchOptions;
import io.arrowflux.column.RecordBatch;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

public class RebatchTckTest extends OperatorVerification<RecordBatch> {
  @Override
  public Publisher<RecordBatch> createPublisher(long elements) {
    return inPairs(batches(elements).concatWith(batches(elements)));
  }

  @Override
  public Publisher<RecordBatch> createFailedPublisher() {
    return inPairs(failed());
  }

  private static Flux<RecordBatch> inPairs(Flux<RecordBatch> rows) {
    return rows.transform(ArrowFlux.rebatch(RebatchOptions.ofRows(2)));
  }
}
