package io.arrowflux.flux;

import io.arrowflux.ArrowStream;
import io.arrowflux.Partitioning;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.testing.Streams;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

public class PartitionTckTest extends OperatorVerification<RecordBatch> {
  private static Flux<RecordBatch> onlyPart(Flux<RecordBatch> batches) {
    return ArrowStream.of(Streams.NUMBERS, batches)
        .partition(Partitioning.byHash(1, "n").withMaxWaitingBytes(1_000))
        .concatMap(part -> part.stream().batches());
  }

  @Override
  public Publisher<RecordBatch> createPublisher(long elements) {
    return onlyPart(batches(elements));
  }

  @Override
  public Publisher<RecordBatch> createFailedPublisher() {
    return onlyPart(failed());
  }
}
