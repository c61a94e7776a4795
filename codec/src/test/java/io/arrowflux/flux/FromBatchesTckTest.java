package io.arrowflux.flux;

import io.arrowflux.rows.Rows;
import java.util.Map;
import org.reactivestreams.Publisher;

public class FromBatchesTckTest extends OperatorVerification<Map<String, Object>> {
  @Override
  public Publisher<Map<String, Object>> createPublisher(long elements) {
    return batches(elements).transform(Rows.ofMaps().fromBatches());
  }

  @Override
  public Publisher<Map<String, Object>> createFailedPublisher() {
    return Rows.ofMaps().fromBatches().apply(failed());
  }
}
