package io.arrowflux.flux;

import io.arrowflux.ArrowStream;
import io.arrowflux.Broadcast;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.testing.Streams;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

public class BroadcastTckTest extends OperatorVerification<RecordBatch> {
  private static Flux<RecordBatch> shared(Flux<RecordBatch> batches) {
    return Flux.using(
        () -> ArrowStream.of(Streams.NUMBERS, batches).broadcast(),
        feed -> feed.stream(1, Broadcast.WhenSlow.WAIT).batches(),
        Broadcast::dispose);
  }

  @Override
  public Publisher<RecordBatch> createPublisher(long elements) {
    return shared(batches(elements));
  }

  @Override
  public Publisher<RecordBatch> createFailedPublisher() {
    return shared(failed());
  }
}
