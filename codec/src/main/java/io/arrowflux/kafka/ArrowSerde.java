package io.arrowflux.kafka;

import io.arrowflux.column.RecordBatch;
import org.apache.kafka.common.serialization.Serdes;

/** An {@link ArrowSerializer} and an {@link ArrowDeserializer}, for Kafka Streams. */
@SuppressWarnings("exports") // Kafka is optional, so those who use this class require it
public final class ArrowSerde extends Serdes.WrapperSerde<RecordBatch> {
  /** Called by Kafka, which then configures the serde. */
  public ArrowSerde() {
    super(new ArrowSerializer(), new ArrowDeserializer());
  }
}
