package io.arrowflux.examples.kafka;

import io.arrowflux.ArrowMessages;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/** Reads each value as a self-contained Arrow stream, whose rows become one batch. */
public final class RecordBatchDeserializer implements Deserializer<RecordBatch> {
  @Override
  public @Nullable RecordBatch deserialize(String topic, byte @Nullable [] value) {
    if (value == null) {
      return null; // a tombstone
    }
    try {
      ByteBuffer stream = ByteBuffer.wrap(value);
      List<RecordBatch> batches = ArrowMessages.decodeStream(stream);
      return batches.isEmpty()
          ? RecordBatch.builder(ArrowMessages.decodeSchema(stream)).build()
          : RecordBatch.concat(batches);
    } catch (ArrowException e) {
      throw new SerializationException(e.getMessage(), e);
    }
  }
}
