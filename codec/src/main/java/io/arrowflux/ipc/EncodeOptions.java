package io.arrowflux.ipc;

import io.arrowflux.schema.Metadata;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** How to encode. Immutable: each {@code with} method returns a changed copy. */
public final class EncodeOptions {
  private static final EncodeOptions DEFAULTS =
      new EncodeOptions(Format.STREAM, 64, Compression.NONE, false, () -> Metadata.EMPTY, null);

  private final Format format;
  private final int alignment;
  private final Compression compression;
  private final boolean dictionaryDeltas;
  private final Supplier<Metadata> footerMetadata;
  private final @Nullable Scheduler scheduler;

  private EncodeOptions(
      Format format,
      int alignment,
      Compression compression,
      boolean dictionaryDeltas,
      Supplier<Metadata> footerMetadata,
      @Nullable Scheduler scheduler) {
    this.format = Objects.requireNonNull(format, "format");
    this.alignment = alignment;
    this.compression = Objects.requireNonNull(compression, "compression");
    this.dictionaryDeltas = dictionaryDeltas;
    this.footerMetadata = Objects.requireNonNull(footerMetadata, "footerMetadata");
    this.scheduler = scheduler;
  }

  /** An uncompressed stream, aligned to 64 bytes, in which a changed dictionary is replaced. */
  public static EncodeOptions defaults() {
    return DEFAULTS;
  }

  /** Writes a stream or a file. A file has one merged dictionary per field. */
  public EncodeOptions withFormat(Format format) {
    return new EncodeOptions(
        format, alignment, compression, dictionaryDeltas, footerMetadata, scheduler);
  }

  /** Aligns buffers to 64 bytes, or to 8, which makes small batches smaller. */
  public EncodeOptions withAlignment(int alignment) {
    if (alignment != 8 && alignment != 64) {
      throw new IllegalArgumentException("alignment must be 8 or 64, not " + alignment);
    }
    return new EncodeOptions(
        format, alignment, compression, dictionaryDeltas, footerMetadata, scheduler);
  }

  /** Compresses each buffer. */
  public EncodeOptions withCompression(Compression compression) {
    return new EncodeOptions(
        format, alignment, compression, dictionaryDeltas, footerMetadata, scheduler);
  }

  /** Sends only the new values of a dictionary that has grown. Polars cannot read that. */
  public EncodeOptions withDictionaryDeltas(boolean dictionaryDeltas) {
    return new EncodeOptions(
        format, alignment, compression, dictionaryDeltas, footerMetadata, scheduler);
  }

  /** Sets the supplier of the metadata for a file's footer. It is called after the last batch. */
  public EncodeOptions withFooterMetadata(Supplier<Metadata> footerMetadata) {
    return new EncodeOptions(
        format, alignment, compression, dictionaryDeltas, footerMetadata, scheduler);
  }

  /** Where large batches are compressed. Default: {@code Schedulers.parallel()}. */
  public EncodeOptions withScheduler(Scheduler scheduler) {
    return new EncodeOptions(
        format,
        alignment,
        compression,
        dictionaryDeltas,
        footerMetadata,
        Objects.requireNonNull(scheduler, "scheduler"));
  }

  /** See {@link #withFormat}. */
  public Format format() {
    return format;
  }

  /** See {@link #withAlignment}. */
  public int alignment() {
    return alignment;
  }

  /** See {@link #withCompression}. */
  public Compression compression() {
    return compression;
  }

  /** See {@link #withDictionaryDeltas}. */
  public boolean dictionaryDeltas() {
    return dictionaryDeltas;
  }

  /** See {@link #withFooterMetadata}. */
  public Supplier<Metadata> footerMetadata() {
    return footerMetadata;
  }

  /** See {@link #withScheduler}. */
  public Scheduler scheduler() {
    return scheduler == null ? Schedulers.parallel() : scheduler;
  }
}
