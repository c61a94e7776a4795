package io.arrowflux.ipc.encode;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.compression.Codec;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.format.BatchHeader;
import io.arrowflux.ipc.format.DictionaryFields;
import io.arrowflux.ipc.format.Framing;
import io.arrowflux.ipc.format.MessageTable;
import io.arrowflux.ipc.framing.FileIndex;
import io.arrowflux.ipc.framing.MessageWriter;
import io.arrowflux.ipc.framing.OutgoingMessage;
import io.arrowflux.memory.Bytes;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import io.arrowflux.work.Work;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Turns one stream's batches into messages, whichever API drives it. The caller must run any work
 * that the encoder returns, on any threads; messages still come out in order. The schema's message
 * is ready from the start.
 */
public final class Encoder {
  /** The messages of one batch, which wait for their compression. */
  private record Compressing(List<BatchMessage> messages, Work work, long bytes) {}

  private final Schema schema;
  private final EncodeOptions options;
  private final @Nullable Codec codec;
  private final DictionaryScope dictionaries;

  /** A file lists one dictionary per field, so one that changes is written again at the end. */
  private final boolean file;

  private final Queue<BatchMessage> fresh = new ArrayDeque<>();
  private final Queue<Compressing> compressing = new ArrayDeque<>();
  private final Queue<BatchMessage> ready = new ArrayDeque<>();
  private final MessageWriter writer;
  private long compressingBytes;

  private @Nullable OutgoingMessage schemaMessage;
  private long position;
  private long sentUntil;
  private Schema lastChecked;
  private @Nullable BatchHeader lastBatchHeader;
  private boolean hasBatches;
  private boolean endIsDue;

  /** {@code ofSchemaMessage} goes into the schema's message, where other readers ignore it. */
  public Encoder(Schema schema, EncodeOptions options, Metadata ofSchemaMessage) {
    this.schema = schema;
    this.options = options;
    lastChecked = schema;
    codec =
        switch (options.compression()) {
          case NONE -> null;
          case LZ4 -> Codec.LZ4;
          case ZSTD -> Codec.ZSTD;
        };
    dictionaries = new DictionaryScope(schema.fields(), new DictionaryIds(schema), options);
    file = options.format() == Format.FILE;
    writer =
        new MessageWriter(
            file ? new FileIndex(schema, dictionaries.ids(), options.footerMetadata()) : null);
    position = file ? Framing.FILE_START_BYTES : 0;
    Bytes flatBuffer = MessageTable.ofSchema(schema, dictionaries.ids(), ofSchemaMessage);
    schemaMessage =
        OutgoingMessage.withoutBody(
            Frame.Kind.SCHEMA,
            position,
            Bytes.of(Framing.frame(flatBuffer, position, options.alignment())));
  }

  /**
   * The metadata of a schema's message, with the promise of an end marker if a stream is written.
   */
  public static Metadata promisingEndMarker(Metadata ofSchemaMessage, EncodeOptions options) {
    return options.format() == Format.FILE
        ? ofSchemaMessage
        : ofSchemaMessage.with(Framing.END_MARKER_PROMISE, "1");
  }

  /** Whether a schema's dictionaries are written under the ids that it declares. */
  public static boolean keepsDictionaryIds(Schema schema) {
    return new DictionaryScope(schema.fields(), new DictionaryIds(schema), EncodeOptions.defaults())
        .ids()
        .equals(DictionaryFields.declaredIds(schema.fields()));
  }

  @SuppressWarnings("ReferenceEquality") // spares comparing the same schema for each batch
  public @Nullable Work write(RecordBatch batch) {
    if (batch.schema() != lastChecked) {
      schema.requireSameFields(batch.schema());
      lastChecked = batch.schema();
    }
    var message = new BatchMessage(batch, dictionaries);
    Queue<BatchMessage> out = codec == null ? ready : fresh;
    if (!(file && hasBatches)) {
      dictionaries.flush(out);
    }
    hasBatches = true;
    out.add(message);
    return codec == null ? null : compress(codec, SharedCompression.of(batch, codec));
  }

  public @Nullable Work finish() {
    if (file) {
      dictionaries.flush(codec == null ? ready : fresh);
    }
    endIsDue = true;
    return codec == null ? null : compress(codec, codec::compress);
  }

  /** Whether some work is not yet collected by {@link #poll}. */
  public boolean isBusy() {
    return !compressing.isEmpty();
  }

  /** Whether it should be given a further batch while it is busy. */
  public boolean hasRoom() {
    return Work.hasRoom(compressing.size(), compressingBytes);
  }

  /**
   * What is being compressed, before and after, and the messages that may still be on their way.
   */
  public long heldBytes() {
    return 2 * compressingBytes + position - sentUntil;
  }

  /** The messages that were polled so far are no longer held by anyone. */
  public void forgetSent() {
    sentUntil = position;
  }

  /** The next message, or null if all are out or the next is not yet compressed. */
  public @Nullable OutgoingMessage poll() {
    OutgoingMessage message = schemaMessage == null ? nextAfterSchema() : schemaMessage;
    schemaMessage = null;
    position = message == null ? position : message.end();
    return message;
  }

  /** Like {@link #poll}, but returns chunks of bytes, for a caller that does not poll messages. */
  public @Nullable ByteBuffer pollChunk() {
    ByteBuffer chunk = schemaMessage == null ? writer.poll() : null;
    if (chunk != null) {
      return chunk;
    }
    for (OutgoingMessage message = poll(); message != null; message = poll()) {
      writer.write(message);
    }
    return writer.poll();
  }

  private @Nullable OutgoingMessage nextAfterSchema() {
    while (ready.isEmpty() && isBusy() && compressing.element().work.isDone()) {
      Compressing done = compressing.remove();
      compressingBytes -= done.bytes;
      done.work.requireSuccess();
      ready.addAll(done.messages);
    }
    BatchMessage message = ready.poll();
    if (message != null) {
      return message.finish(position, headerFor(message), options.alignment());
    }
    if (!endIsDue || isBusy()) {
      return null;
    }
    endIsDue = false;
    return OutgoingMessage.withoutBody(Frame.Kind.END, position, Framing.END_MARKER);
  }

  private BatchHeader headerFor(BatchMessage message) {
    BatchHeader.Shape shape = message.shape(codec);
    if (message.isDictionary()) {
      return new BatchHeader(shape, options.alignment());
    }
    if (lastBatchHeader == null || !lastBatchHeader.shape().equals(shape)) {
      lastBatchHeader = new BatchHeader(shape, options.alignment());
    }
    return lastBatchHeader;
  }

  private Work compress(Codec with, UnaryOperator<Bytes> compress) {
    List<Runnable> jobs = new ArrayList<>();
    long bytes = 0;
    for (BatchMessage message : fresh) {
      bytes += message.planCompression(compress, jobs);
    }
    var work = new Work(jobs, () -> {}, with.weigh(jobs.size(), bytes));
    compressing.add(new Compressing(List.copyOf(fresh), work, bytes));
    compressingBytes += bytes;
    fresh.clear();
    return work;
  }
}
