package io.arrowflux.kafka;

import static io.arrowflux.error.ArrowException.Kind.LIMIT_EXCEEDED;

import io.arrowflux.ArrowEncoder;
import io.arrowflux.column.Layouts;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.compute.Trim;
import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Cuts batches into records that a producer and its broker take. Immutable.
 *
 * <pre>{@code
 * ArrowRecords trades = ArrowRecords.to("trades", properties).keyedBy(12, "sym");
 * trades.of(batch).forEach(producer::send);
 * }</pre>
 */
@SuppressWarnings("exports") // Kafka is optional, so those who use this class require it
public final class ArrowRecords {
  /** Room for the key and for Kafka's own framing of a record. */
  private static final int ENVELOPE_BYTES = 256;

  private final String topic;
  private final int maxValueBytes;
  private final int partitions;
  private final String[] keyColumns;

  private ArrowRecords(String topic, int maxValueBytes, int partitions, String[] keyColumns) {
    this.topic = topic;
    this.maxValueBytes = maxValueBytes;
    this.partitions = partitions;
    this.keyColumns = keyColumns;
  }

  /**
   * Records without a key, within the {@code max.request.size} of a producer's properties. The
   * default of that property suits a broker's default limit. If the topic has a lower limit, lower
   * the property too.
   */
  public static ArrowRecords to(String topic, Map<?, ?> properties) {
    int limit = new KafkaOptions(properties).maxRecordBytes() - ENVELOPE_BYTES;
    return new ArrowRecords(Objects.requireNonNull(topic, "topic"), limit, 1, new String[0]);
  }

  /**
   * Sends rows with equal values in these columns to one partition, as {@link
   * RecordBatch#partition(int, String...)} chooses it. A record holds the rows of many keys, so it
   * gets a random key of its own, and compaction never drops it.
   */
  public ArrowRecords keyedBy(int partitions, String... columns) {
    if (partitions < 1 || columns.length == 0) {
      throw new IllegalArgumentException("needs at least one partition and one key column");
    }
    return new ArrowRecords(topic, maxValueBytes, partitions, columns.clone());
  }

  /**
   * A batch's rows as records, in their order within each partition. An empty batch gives no
   * records.
   *
   * @throws ArrowException if one row alone is too large
   */
  public List<ProducerRecord<String, RecordBatch>> of(RecordBatch batch) {
    boolean keyed = keyColumns.length > 0;
    List<RecordBatch> parts = keyed ? batch.partition(partitions, keyColumns) : List.of(batch);
    List<ProducerRecord<String, RecordBatch>> records = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      Integer partition = keyed ? i : null;

      cut(
          trimmed(parts.get(i)),
          piece ->
              records.add(
                  new ProducerRecord<>(
                      topic, partition, keyed ? UUID.randomUUID().toString() : null, piece)));
    }
    return List.copyOf(records);
  }

  private void cut(RecordBatch batch, Consumer<RecordBatch> pieces) {
    int rows = batch.rowCount();
    if (rows == 0) {
      return;
    }
    long size = mostBytesOf(batch);
    if (size <= maxValueBytes) {
      pieces.accept(batch);
      return;
    }
    if (rows == 1) {
      throw LIMIT_EXCEEDED.because(
          "one row takes %d bytes, and a record holds %d; the property is max.request.size",
          size, maxValueBytes);
    }
    // Aim a tenth below the limit, since rows differ in size and each piece repeats the schema.
    int step = (int) Math.max(1, rows * 0.9 * maxValueBytes / size);
    for (int from = 0; from < rows; from += step) {
      cut(trimmed(batch.slice(from, Math.min(step, rows - from))), pieces);
    }
  }

  /**
   * An upper bound on a batch's serialized size. It encodes the batch, which is cheap because no
   * large buffer is copied, and adds the most that compression can add.
   */
  private static long mostBytesOf(RecordBatch batch) {
    ArrowEncoder encoder = ArrowEncoder.create(batch.schema());
    long plain =
        Stream.concat(encoder.encode(batch).stream(), encoder.finish().stream())
            .mapToLong(ByteBuffer::remaining)
            .sum();
    return plain
        + plain / 128
        + batch.schema().fields().stream().mapToLong(ArrowRecords::compressionOverhead).sum();
  }

  /** Up to three buffers, each with a length, a frame's header and padding. */
  private static long compressionOverhead(Field field) {
    DataType type =
        field.type() instanceof DataType.Dictionary coded
            ? DataType.listOf(coded.values())
            : field.type();
    return 3 * 96 + type.children().stream().mapToLong(ArrowRecords::compressionOverhead).sum();
  }

  /**
   * Cuts dictionaries down to the values that the batch uses, since each record carries its own
   * copy of them.
   */
  private static RecordBatch trimmed(RecordBatch batch) {
    return Layouts.map(batch, column -> Trim.all(column, any -> true));
  }
}
