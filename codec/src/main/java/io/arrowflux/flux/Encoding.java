package io.arrowflux.flux;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.compression.Work;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.encode.Chunks;
import io.arrowflux.ipc.encode.StreamWriter;
import io.arrowflux.ipc.format.Framing;
import io.arrowflux.memory.Bytes;
import io.arrowflux.schema.Schema;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/** The operators that end in bytes. */
public final class Encoding {
  private Encoding() {}

  /** Without a schema, the first batch gives it. */
  public static Flux<ByteBuffer> encode(
      @Nullable Schema schema, Publisher<RecordBatch> batches, EncodeOptions options) {
    return new StageOperator<RecordBatch, ByteBuffer>(
        batches, options::scheduler, wake -> new EncodeStage(schema, options));
  }

  public static Flux<ByteBuffer> unframe(Publisher<? extends Frame> frames) {
    return new StageOperator<Frame, ByteBuffer>(
        frames, Schedulers::immediate, wake -> new UnframeStage());
  }

  private static final class EncodeStage implements Stage<RecordBatch, ByteBuffer> {
    private final @Nullable Schema schema;
    private final EncodeOptions options;
    private @Nullable StreamWriter writer;

    EncodeStage(@Nullable Schema schema, EncodeOptions options) {
      this.schema = schema;
      this.options = options;
    }

    @Override
    public @Nullable Work accept(RecordBatch batch) {
      return writer(batch.schema()).write(batch);
    }

    @Override
    public @Nullable Work finish() {
      return writer(Schema.of()).finish();
    }

    @Override
    public @Nullable ByteBuffer poll() {
      if (schema != null) {
        return writer(schema).poll();
      }
      return writer == null ? null : writer.poll();
    }

    private StreamWriter writer(Schema ifNone) {
      if (writer == null) {
        writer = new StreamWriter(ifNone, options);
      }
      return writer;
    }
  }

  private static final class UnframeStage implements Stage<Frame, ByteBuffer> {
    private final Chunks chunks = new Chunks();

    @Override
    public @Nullable Work accept(Frame frame) {
      chunks.add(Bytes.of(Framing.frame(Bytes.viewOf(frame.metadata()), 0, Long.BYTES)));
      chunks.add(Bytes.viewOf(frame.body()));
      return null;
    }

    @Override
    public @Nullable ByteBuffer poll() {
      return chunks.poll();
    }
  }
}
