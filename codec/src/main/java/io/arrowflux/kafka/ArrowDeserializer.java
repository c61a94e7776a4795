package io.arrowflux.kafka;

import static io.arrowflux.error.ArrowException.Kind.LIMIT_EXCEEDED;

import io.arrowflux.ArrowDecoder;
import io.arrowflux.column.Layouts;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.layout.Layout;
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

  /** Called by Kafka, which then configures the deserializer. */
  public ArrowDeserializer() {}

  @Override
  public void configure(Map<String, ?> properties, boolean isKey) {
    options = new KafkaOptions(properties).decoding();
  }

  @Override
  public @Nullable RecordBatch deserialize(String topic, byte @Nullable [] value) {
    try {
      return value == null ? null : readOnDemand(value);
    } catch (ArrowException e) {
      throw new SerializationException(e.getMessage(), e);
    }
  }

  /**
   * A poll holds hundreds of records, and Kafka limits only their compressed size. So a value that
   * more than doubles is decoded now to check it, but the result may be freed and decoded again
   * when it is used.
   */
  private RecordBatch readOnDemand(byte[] value) {
    DecodeOptions chosen = options;
    RecordBatch batch = read(ByteBuffer.wrap(value), chosen);
    if (batch.byteSize() <= 2L * value.length) {
      return batch;
    }
    byte[] kept = value.clone();
    return Layouts.remadeBatch(batch, () -> read(ByteBuffer.wrap(kept), chosen));
  }

  private static RecordBatch read(ByteBuffer value, DecodeOptions options) {
    ArrowDecoder decoder = ArrowDecoder.create(options);
    List<RecordBatch> batches = new ArrayList<>();
    var size = new AtomicLong();
    Consumer<RecordBatch> keep =
        batch -> {
          // Dictionaries have a limit of their own, and the batches share them.
          long bytes = Layouts.of(batch).stream().mapToLong(Layout::ownBytes).sum();
          if (!batches.isEmpty() && size.get() + bytes > options.maxBodyBytes()) {
            throw LIMIT_EXCEEDED.because(
                "a value's batches take over %d bytes; the property is %s",
                options.maxBodyBytes(), KafkaOptions.MAX_BODY_BYTES);
          }
          size.addAndGet(bytes);
          batches.add(batch);
        };
    decoder.decode(value, keep);
    decoder.finish(keep);
    return batches.isEmpty()
        ? RecordBatch.builder(decoder.schema().orElseThrow()).build()
        : RecordBatch.concat(batches);
  }
}
