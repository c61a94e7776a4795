package io.arrowflux.ipc.encode;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.compression.Codec;
import io.arrowflux.compression.Work;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.ipc.format.BatchHeader;
import io.arrowflux.ipc.format.DictionaryFields;
import io.arrowflux.ipc.format.Footer;
import io.arrowflux.ipc.format.Framing;
import io.arrowflux.ipc.format.SchemaWriter;
import io.arrowflux.memory.Bytes;
import io.arrowflux.schema.Schema;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Writes one stream or file: give it a batch, do any work that it returns, then take its chunks.
 * The schema's chunks are ready from the start.
 */
public final class StreamWriter {
  private static final int MAGIC_PADDING = 2;

  private final Schema schema;
  private final int alignment;
  private final boolean file;
  private final @Nullable Codec codec;
  private final DictionaryScope dictionaries;
  private final Chunks chunks = new Chunks();

  /** Messages that wait for their compression. */
  private final Queue<BatchMessage> pending = new ArrayDeque<>();

  private final List<Footer.Block> dictionaryBlocks = new ArrayList<>();
  private final List<Footer.Block> batchBlocks = new ArrayList<>();
  private Schema lastChecked;
  private @Nullable BatchHeader lastBatchHeader;
  private boolean endIsDue;

  public StreamWriter(Schema schema, EncodeOptions options) {
    this.schema = schema;
    lastChecked = schema;
    alignment = options.alignment();
    file = options.format() == Format.FILE;
    codec =
        switch (options.compression()) {
          case NONE -> null;
          case LZ4 -> Codec.LZ4;
          case ZSTD -> Codec.ZSTD;
        };
    dictionaries = new DictionaryScope(schema.fields(), new DictionaryIds(schema), options);
    if (file) {
      chunks.add(Framing.FILE_MAGIC, MAGIC_PADDING);
    }
    chunks.add(
        Bytes.of(
            Framing.frame(
                SchemaWriter.message(schema, dictionaries.ids(), false),
                chunks.position(),
                alignment)));
  }

  /** Whether a schema's dictionaries are written under the ids that it declares. */
  public static boolean keepsDictionaryIds(Schema schema) {
    return new DictionaryScope(schema.fields(), new DictionaryIds(schema), EncodeOptions.defaults())
        .ids()
        .equals(DictionaryFields.declaredIds(schema.fields()));
  }

  /** Takes a batch, once {@link #poll} gave null. */
  @SuppressWarnings("ReferenceEquality") // spares comparing the same schema for each batch
  public @Nullable Work write(RecordBatch batch) {
    if (batch.schema() != lastChecked) {
      schema.requireSameFields(batch.schema());
      lastChecked = batch.schema();
    }
    var message = new BatchMessage(batch, dictionaries);
    if (!file) {
      dictionaries.flush(pending);
    }
    pending.add(message);
    return compression();
  }

  /** Ends the output, once {@link #poll} gave null. */
  public @Nullable Work finish() {
    if (file) {
      dictionaries.flush(pending);
    }
    endIsDue = true;
    return compression();
  }

  /** The next chunk, or null if all is out. */
  public @Nullable ByteBuffer poll() {
    for (BatchMessage message = pending.poll(); message != null; message = pending.poll()) {
      Footer.Block block = message.writeTo(chunks, headerFor(message), alignment);
      if (file) {
        (message.isDictionary() ? dictionaryBlocks : batchBlocks).add(block);
      }
    }
    if (endIsDue) {
      endIsDue = false;
      chunks.add(Framing.END_MARKER);
      if (file) {
        chunks.add(Footer.write(schema, dictionaries.ids(), dictionaryBlocks, batchBlocks));
      }
    }
    return chunks.poll();
  }

  private BatchHeader headerFor(BatchMessage message) {
    BatchHeader.Shape shape = message.shape(codec);
    if (message.isDictionary()) {
      return new BatchHeader(shape, alignment);
    }
    if (lastBatchHeader == null || !lastBatchHeader.shape().equals(shape)) {
      lastBatchHeader = new BatchHeader(shape, alignment);
    }
    return lastBatchHeader;
  }

  private @Nullable Work compression() {
    if (codec == null) {
      return null;
    }
    List<Runnable> jobs = new ArrayList<>();
    long bytes = 0;
    for (BatchMessage message : pending) {
      bytes += message.planCompression(codec, jobs);
    }
    return Work.of(codec, jobs, bytes);
  }
}
