package io.arrowflux.testing;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowMessages;
import io.arrowflux.column.BatchBuilder;
import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import reactor.core.publisher.Flux;

/** Short ways to make, decode and inspect streams in tests. */
public final class Streams {
  /** How long a test waits before it calls something stuck. */
  public static final Duration PATIENCE = Duration.ofSeconds(60);

  public static final DecodeOptions STRICT = DecodeOptions.defaults().withStrict(true);

  /** One int64 column, "n". */
  public static final Schema NUMBERS = Schema.of(Field.required("n", DataType.INT64));

  private Streams() {}

  /** A batch of {@link #NUMBERS} that counts up. */
  public static RecordBatch numbers(long first, int count) {
    BatchBuilder batch = RecordBatch.builder(NUMBERS);
    LongStream.range(first, first + count).forEach(batch.column(0)::appendLong);
    return batch.build();
  }

  /** A batch whose only column is called "c". */
  public static RecordBatch batchOf(Column column) {
    return RecordBatch.of(Schema.of(Field.nullable("c", column.type())), column);
  }

  public static byte[] encode(RecordBatch... batches) {
    return encode(EncodeOptions.defaults(), batches);
  }

  public static byte[] encode(EncodeOptions options, RecordBatch... batches) {
    return ArrowMessages.encodeStream(batches[0].schema(), List.of(batches), options);
  }

  /** Decodes in strict mode. */
  public static List<RecordBatch> decode(byte[] bytes) {
    return ArrowMessages.decodeStream(ByteBuffer.wrap(bytes), STRICT);
  }

  public static List<Frame> frames(byte[] bytes) {
    return all(ArrowFlux.frames(Chunker.WHOLE.cut(bytes)));
  }

  public static byte[] concat(byte[]... parts) {
    return Chunker.join(Flux.fromArray(parts).map(ByteBuffer::wrap));
  }

  /** Waits for all items. */
  public static <T> List<T> all(Flux<T> items) {
    return items.collectList().block(PATIENCE);
  }

  /** A stream as other writers and released versions write it: with no promise of an end marker. */
  public static byte[] unpromised(byte[] stream) {
    List<Frame> frames = frames(stream);
    return concat(
        ArrowMessages.encodeSchema(frames.get(0).schema().orElseThrow()),
        Arrays.copyOfRange(stream, (int) frames.get(1).offset(), stream.length));
  }
}
