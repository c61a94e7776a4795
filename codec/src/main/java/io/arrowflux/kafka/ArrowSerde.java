package io.arrowflux.kafka;

import io.arrowflux.column.RecordBatch;
import org.apache.kafka.common.serialization.Serdes;

/** An {@link ArrowSerializer} and an {@link ArrowDeserializer}, for Kafka Streams. */
@SuppressWarnings("exports") // Kafka is optional, so those who use this class require it
public final class ArrowSerde extends Serdes.WrapperSerde<RecordBatch> {
  /** For Kafka, which then configures it. */
  public ArrowSerde() {
    super(new ArrowSerializer(), new ArrowDeserializer());
  }
}
