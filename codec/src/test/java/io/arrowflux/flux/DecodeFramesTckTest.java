package io.arrowflux.flux;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.testing.Streams;
import org.reactivestreams.Publisher;

public class DecodeFramesTckTest extends OperatorVerification<RecordBatch> {
  @Override
  public Publisher<RecordBatch> createPublisher(long elements) {
    return ArrowFlux.decodeFrames(
        ArrowFlux.encodeFrames(ArrowStream.of(Streams.NUMBERS, batches(elements))));
  }

  @Override
  public Publisher<RecordBatch> createFailedPublisher() {
    return ArrowFlux.decodeFrames(failed());
  }
}
