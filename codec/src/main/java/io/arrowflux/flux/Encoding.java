package io.arrowflux.flux;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.encode.Encoder;
import io.arrowflux.ipc.framing.MemoryAccount;
import io.arrowflux.ipc.framing.MemoryGate;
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

  /** A failure after the first byte is marked in the bytes too. */
  public static Flux<ByteBuffer> encode(
      @Nullable Schema schema, Publisher<RecordBatch> batches, EncodeOptions options) {
    return new StageOperator<RecordBatch, ByteBuffer>(
        batches,
        wake ->
            new FailureMarking<>(
                chunkStage(
                    schema, options, Metadata.EMPTY, new MemoryAccount(MemoryGate.NONE, wake))));
  }

  /**
   * The form for transports, which mark a failure in their own ways.
   *
   * @param ofSchemaMessage goes into the schema's message, where other readers ignore it
   * @param gate is charged for each batch, until more is wanted after its last chunk
   */
  public static Flux<ByteBuffer> encode(
      @Nullable Schema schema,
      Publisher<RecordBatch> batches,
      EncodeOptions options,
      Metadata ofSchemaMessage,
      MemoryGate gate) {
    return new StageOperator<RecordBatch, ByteBuffer>(
        batches,
        wake -> chunkStage(schema, options, ofSchemaMessage, new MemoryAccount(gate, wake)));
  }

  public static Flux<Frame> frames(
      Schema schema, Publisher<RecordBatch> batches, EncodeOptions options) {
    EncodeOptions stream = options.withFormat(Format.STREAM);
    Metadata promise = Encoder.promisingEndMarker(Metadata.EMPTY, stream);
    return new StageOperator<RecordBatch, Frame>(
        batches,
        wake ->
            new EncodeStage<>(
                schema, stream, promise, Encoder::poll, new MemoryAccount(MemoryGate.NONE, wake)));
  }

  /**
   * For Flight, which has a stage of its own around this one, and ends with a status, not a marker.
   */
  public static Stage<RecordBatch, Frame> frameStage(
      Schema schema, EncodeOptions options, MemoryAccount account) {
    return new EncodeStage<>(
        schema, options.withFormat(Format.STREAM), Metadata.EMPTY, Encoder::poll, account);
  }

  public static Flux<ByteBuffer> unframe(Publisher<? extends Frame> frames) {
    return new StageOperator<Frame, ByteBuffer>(
        frames, wake -> new FailureMarking<>(new UnframeStage()));
  }

  private static Stage<RecordBatch, ByteBuffer> chunkStage(
      @Nullable Schema schema,
      EncodeOptions options,
      Metadata ofSchemaMessage,
      MemoryAccount account) {
    return new EncodeStage<>(
        schema,
        options,
        Encoder.promisingEndMarker(ofSchemaMessage, options),
        Encoder::pollChunk,
        account);
  }

  private static final class EncodeStage<O> implements Stage<RecordBatch, O> {
    private final @Nullable Schema schema;
    private final EncodeOptions options;
    private final Metadata ofSchemaMessage;
    private final Function<Encoder, @Nullable O> outputs;
    private final Workers workers;
    private final MemoryAccount account;
    private @Nullable Encoder encoder;
    private long charged;

    EncodeStage(
        @Nullable Schema schema,
        EncodeOptions options,
        Metadata ofSchemaMessage,
        Function<Encoder, @Nullable O> outputs,
        MemoryAccount account) {
      this.schema = schema;
      this.options = options;
      this.ofSchemaMessage = ofSchemaMessage;
      this.outputs = outputs;
      this.account = account;
      workers = new Workers(options::scheduler, account.retry());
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
    public @Nullable O poll(boolean wanted) {
      Encoder started = schema == null ? encoder : encoder(schema);
      if (started == null) {
        return null;
      }
      O output = outputs.apply(started);
      if (output == null && wanted) {
        started.forgetSent();
      }
      chargeFor(started.heldBytes());
      return output;
    }

    @Override
    public boolean isBusy() {
      return encoder != null && encoder.isBusy();
    }

    @Override
    public boolean hasRoom(boolean wanted) {
      return wanted && (encoder == null || encoder.hasRoom());
    }

    @Override
    public void close() {
      workers.stop();
      encoder = null;
      chargeFor(0);
    }

    private void chargeFor(long bytes) {
      account.adjust(bytes - charged);
      charged = bytes;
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
    public @Nullable ByteBuffer poll(boolean wanted) {
      return writer.poll();
    }
  }
}
