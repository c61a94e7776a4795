package io.arrowflux.flux;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.rows.Rows;
import io.arrowflux.testing.Streams;
import java.util.Map;
import org.reactivestreams.Publisher;

public class ToBatchesTckTest extends OperatorVerification<RecordBatch> {
  private static final Rows<Map<String, Object>> ROWS = Rows.ofMaps(Streams.NUMBERS).withMaxRows(1);

  @Override
  public Publisher<RecordBatch> createPublisher(long elements) {
    return batches(elements)
        .map(batch -> Map.<String, Object>of("n", 1L))
        .transform(ROWS.toBatches());
  }

  @Override
  public Publisher<RecordBatch> createFailedPublisher() {
    return ROWS.toBatches().apply(failed());
  }
}
