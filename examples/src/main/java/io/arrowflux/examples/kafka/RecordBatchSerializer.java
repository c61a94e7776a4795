package io.arrowflux.examples.kafka;

import io.arrowflux.ArrowMessages;
import io.arrowflux.column.RecordBatch;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/**
 * Writes each batch as a self-contained Arrow stream, so that a consumer in any language can start
 * at any offset. Kafka limits a record to 1 MiB by default: re-batch by bytes to stay below that.
 */
public final class RecordBatchSerializer implements Serializer<RecordBatch> {
  @Override
  public byte @Nullable [] serialize(String topic, @Nullable RecordBatch batch) {
    return batch == null ? null : ArrowMessages.encodeStream(batch);
  }
}
