package io.arrowflux.kafka;

import static io.arrowflux.error.ArrowException.Kind.LIMIT_EXCEEDED;

import io.arrowflux.ArrowDecoder;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.DecodeOptions;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * Reads each value as a self-contained Arrow stream or file, whose rows become one batch. The
 * property {@code arrowflux.columns} selects columns, and {@code arrowflux.max.body.bytes} limits
 * what a value may decompress to.
 */
@SuppressWarnings("exports") // Kafka is optional, so those who use this class require it
public final class ArrowDeserializer implements Deserializer<RecordBatch> {
  private DecodeOptions options = DecodeOptions.defaults();

  /** For Kafka, which then configures it. */
  public ArrowDeserializer() {}

  @Override
  public void configure(Map<String, ?> properties, boolean isKey) {
    options = new KafkaOptions(properties).decoding();
  }

  @Override
  public @Nullable RecordBatch deserialize(String topic, byte @Nullable [] value) {
    try {
      return value == null ? null : read(ByteBuffer.wrap(value));
    } catch (ArrowException e) {
      throw new SerializationException(e.getMessage(), e);
    }
  }

  private RecordBatch read(ByteBuffer value) {
    ArrowDecoder decoder = ArrowDecoder.create(options);
    List<RecordBatch> batches = new ArrayList<>();
    var size = new AtomicLong();
    Consumer<RecordBatch> keep =
        batch -> {
          if (!batches.isEmpty() && size.get() + batch.byteSize() > options.maxBodyBytes()) {
            throw LIMIT_EXCEEDED.because(
                "a value's batches take over %d bytes; the property is %s",
                options.maxBodyBytes(), KafkaOptions.MAX_BODY_BYTES);
          }
          size.addAndGet(batch.byteSize());
          batches.add(batch);
        };
    decoder.decode(value, keep);
    decoder.finish(keep);
    return batches.isEmpty()
        ? RecordBatch.builder(decoder.schema().orElseThrow()).build()
        : RecordBatch.concat(batches);
  }
}
