package io.arrowflux.transport.testing;

import io.arrowflux.ArrowMessages;
import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.rows.Rows;
import io.arrowflux.schema.Schema;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/** Numbered batches, so that a test can tell exactly which ones came. */
public final class Batches {
  /** Far longer than anything should take. */
  public static final Duration PATIENCE = Duration.ofSeconds(15);

  public record Row(long id, String text) {}

  public static final Rows<Row> ROWS = Rows.of(Row.class);
  public static final Schema SCHEMA = ROWS.schema();

  private Batches() {}

  /** A batch of one row, of about so many bytes. */
  public static RecordBatch batch(long id, int bytes) {
    return ROWS.toBatch(List.of(new Row(id, (id + "abcdefghi").repeat(bytes / 10))));
  }

  public static List<RecordBatch> list(int count, int bytes) {
    return IntStream.range(0, count).mapToObj(id -> batch(id, bytes)).toList();
  }

  public static ArrowStream stream(Publisher<RecordBatch> batches) {
    return ArrowStream.of(SCHEMA, batches);
  }

  public static ArrowStream stream(List<RecordBatch> batches) {
    return stream(Flux.fromIterable(batches));
  }

  /** The same batch of about so many bytes, for as long as it is asked for. */
  public static Flux<RecordBatch> endless(int bytes) {
    RecordBatch batch = batch(0, bytes);
    return Flux.generate(sink -> sink.next(batch));
  }

  public static byte[] bytes(List<RecordBatch> batches) {
    return ArrowMessages.encodeStream(SCHEMA, batches, EncodeOptions.defaults());
  }

  /** As another writer's stream, which promises no end marker and has none. */
  public static byte[] unfinished(List<RecordBatch> batches) {
    var bytes = new ByteArrayOutputStream();
    bytes.writeBytes(ArrowMessages.encodeSchema(SCHEMA));
    batches.forEach(batch -> bytes.writeBytes(ArrowMessages.encodeBatch(batch)));
    return bytes.toByteArray();
  }

  public static List<RecordBatch> decode(byte[] bytes) {
    return ArrowMessages.decodeStream(ByteBuffer.wrap(bytes));
  }

  /** Polls until something holds, and fails if it never does. The condition may block. */
  public static void awaitUntil(BooleanSupplier holds) {
    Flux.interval(Duration.ofMillis(10), Schedulers.boundedElastic())
        .onBackpressureDrop()
        .filter(tick -> holds.getAsBoolean())
        .blockFirst(PATIENCE);
  }
}
