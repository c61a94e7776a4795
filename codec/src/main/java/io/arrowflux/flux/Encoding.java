package io.arrowflux.flux;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.encode.Encoder;
import io.arrowflux.ipc.framing.MessageWriter;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import io.arrowflux.work.Work;
import java.nio.ByteBuffer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

/** The operators that end in bytes or frames. Without a schema, the first batch gives it. */
public final class Encoding {
  private Encoding() {}

  /** {@code ofSchemaMessage} goes into the schema's message, where other readers ignore it. */
  public static Flux<ByteBuffer> encode(
      @Nullable Schema schema,
      Publisher<RecordBatch> batches,
      EncodeOptions options,
      Metadata ofSchemaMessage) {
    return new StageOperator<RecordBatch, ByteBuffer>(
        batches,
        wake -> new EncodeStage<>(schema, options, ofSchemaMessage, Encoder::pollChunk, wake));
  }

  public static Flux<Frame> frames(
      @Nullable Schema schema, Publisher<RecordBatch> batches, EncodeOptions options) {
    EncodeOptions asStream = options.withFormat(Format.STREAM);
    return new StageOperator<RecordBatch, Frame>(
        batches, wake -> new EncodeStage<>(schema, asStream, Metadata.EMPTY, Encoder::poll, wake));
  }

  public static Flux<ByteBuffer> unframe(Publisher<? extends Frame> frames) {
    return new StageOperator<Frame, ByteBuffer>(frames, wake -> new UnframeStage());
  }

  private static final class EncodeStage<O> implements Stage<RecordBatch, O> {
    private final @Nullable Schema schema;
    private final EncodeOptions options;
    private final Metadata ofSchemaMessage;
    private final Function<Encoder, @Nullable O> outputs;
    private final Workers workers;
    private @Nullable Encoder encoder;

    EncodeStage(
        @Nullable Schema schema,
        EncodeOptions options,
        Metadata ofSchemaMessage,
        Function<Encoder, @Nullable O> outputs,
        Runnable wake) {
      this.schema = schema;
      this.options = options;
      this.ofSchemaMessage = ofSchemaMessage;
      this.outputs = outputs;
      workers = new Workers(options::scheduler, wake);
    }

    @Override
    public void accept(RecordBatch batch) {
      start(encoder(batch.schema()).write(batch));
    }

    @Override
    public void finish() {
      start(encoder(Schema.of()).finish());
    }

    @Override
    public @Nullable O poll() {
      Encoder started = schema == null ? encoder : encoder(schema);
      return started == null ? null : outputs.apply(started);
    }

    @Override
    public boolean isBusy() {
      return encoder != null && encoder.isBusy();
    }

    @Override
    public boolean hasRoom() {
      return encoder == null || encoder.hasRoom();
    }

    @Override
    public void close() {
      workers.stop();
      encoder = null;
    }

    private Encoder encoder(Schema ifNone) {
      if (encoder == null) {
        encoder = new Encoder(ifNone, options, ofSchemaMessage);
      }
      return encoder;
    }

    private void start(@Nullable Work work) {
      if (work != null) {
        workers.start(work);
      }
    }
  }

  private static final class UnframeStage implements Stage<Frame, ByteBuffer> {
    private final MessageWriter writer = new MessageWriter(null);

    @Override
    public void accept(Frame frame) {
      writer.write(frame);
    }

    @Override
    public @Nullable ByteBuffer poll() {
      return writer.poll();
    }
  }
}
