package io.arrowflux.flux;

import io.arrowflux.ArrowFlux;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.testing.Streams;
import org.reactivestreams.Publisher;

public class DecodeTckTest extends OperatorVerification<RecordBatch> {
  @Override
  public Publisher<RecordBatch> createPublisher(long elements) {
    return ArrowFlux.decode(ArrowFlux.encode(Streams.NUMBERS, batches(elements)));
  }

  @Override
  public Publisher<RecordBatch> createFailedPublisher() {
    return ArrowFlux.decode(failed());
  }
}
