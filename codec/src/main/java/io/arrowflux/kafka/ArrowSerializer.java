package io.arrowflux.kafka;

import io.arrowflux.ArrowMessages;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.EncodeOptions;
import java.util.Map;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/**
 * Writes each batch as a self-contained Arrow stream, so that a consumer in any language can start
 * at any offset. The property {@code arrowflux.compression} is {@code none}, {@code lz4} or {@code
 * zstd}. {@link ArrowRecords} cuts batches to a size that Kafka takes.
 */
@SuppressWarnings("exports") // Kafka is optional, so those who use this class require it
public final class ArrowSerializer implements Serializer<RecordBatch> {
  private EncodeOptions options = EncodeOptions.defaults();

  /** Called by Kafka, which then configures the serializer. */
  public ArrowSerializer() {}

  @Override
  public void configure(Map<String, ?> properties, boolean isKey) {
    options = new KafkaOptions(properties).encoding();
  }

  @Override
  public byte @Nullable [] serialize(String topic, @Nullable RecordBatch batch) {
    try {
      return batch == null ? null : ArrowMessages.encodeStream(batch, options);
    } catch (ArrowException e) {
      throw new SerializationException(e.getMessage(), e);
    }
  }
}
