package io.arrowflux;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.encode.Encoder;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import io.arrowflux.work.Work;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Encodes batches into chunks for you to send, with no I/O and no Flux.
 *
 * <pre>{@code
 * ArrowEncoder encoder = ArrowEncoder.create(schema);
 * encoder.encode(batch).forEach(this::send); // for each batch
 * encoder.finish().forEach(this::send);
 * }</pre>
 *
 * <p>The chunks are those of {@link ArrowFlux#encode}: read-only, at most 64 KiB, and yours to
 * keep. Compression runs on the calling thread. One thread may use it at a time.
 *
 * <p>If your source fails, send {@link ArrowMessages#failureMarker} in place of {@link #finish}.
 * This library's readers notice a missing end without it, and other Arrow libraries do not.
 */
public final class ArrowEncoder {
  private final Encoder encoder;
  private @Nullable String whyUnusable;

  private ArrowEncoder(Encoder encoder) {
    this.encoder = encoder;
  }

  /** An encoder with the default options. */
  public static ArrowEncoder create(Schema schema) {
    return create(schema, EncodeOptions.defaults());
  }

  /** An encoder for one stream or file. */
  public static ArrowEncoder create(Schema schema, EncodeOptions options) {
    return new ArrowEncoder(
        new Encoder(schema, options, Encoder.promisingEndMarker(Metadata.EMPTY, options)));
  }

  /**
   * Returns the schema's chunks now, so that the reader need not wait for the first batch. If you
   * skip this call, the next {@link #encode} or {@link #finish} returns them.
   */
  public List<ByteBuffer> start() {
    return chunksAfter(() -> null);
  }

  /**
   * A batch's chunks, after those of any dictionaries that it needs.
   *
   * @throws ArrowException if it has other fields than the schema; the stream has then failed
   */
  public List<ByteBuffer> encode(RecordBatch batch) {
    return chunksAfter(() -> encoder.write(batch));
  }

  /** The end marker, and a file's footer. */
  public List<ByteBuffer> finish() {
    List<ByteBuffer> chunks = chunksAfter(encoder::finish);
    whyUnusable = "the encoder has finished";
    return chunks;
  }

  private List<ByteBuffer> chunksAfter(Supplier<@Nullable Work> step) {
    if (whyUnusable != null) {
      throw new IllegalStateException(whyUnusable);
    }
    whyUnusable = "the encoder has failed";
    Work work = step.get();
    if (work != null) {
      work.runHere();
    }
    List<ByteBuffer> chunks = new ArrayList<>();
    for (ByteBuffer chunk = encoder.pollChunk(); chunk != null; chunk = encoder.pollChunk()) {
      chunks.add(chunk);
    }
    whyUnusable = null;
    return chunks;
  }
}
