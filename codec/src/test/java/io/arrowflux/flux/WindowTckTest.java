package io.arrowflux.flux;

import io.arrowflux.Aggregate;
import io.arrowflux.ArrowStream;
import io.arrowflux.Window;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.schema.TimeUnit;
import java.time.Duration;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

public class WindowTckTest extends OperatorVerification<RecordBatch> {
  @Override
  public Publisher<RecordBatch> createPublisher(long elements) {
    return operator(batches(elements));
  }

  @Override
  public Publisher<RecordBatch> createFailedPublisher() {
    return operator(failed());
  }

  private static Flux<RecordBatch> operator(Flux<RecordBatch> rows) {
    Schema times = Schema.of(Field.nullable("at", new DataType.Timestamp(TimeUnit.SECOND, "")));
    Flux<RecordBatch> seconds =
        rows.index((second, any) -> RecordBatch.builder(times).addRow(second).build());
    return ArrowStream.of(times, seconds)
        .groupBy()
        .window(Window.tumbling("at", Duration.ofSeconds(1)))
        .aggregate(Aggregate.count())
        .batches();
  }
}
