package io.arrowflux.ipc;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** How to encode. Immutable: each {@code with} method returns a changed copy. */
public final class EncodeOptions {
  private static final EncodeOptions DEFAULTS =
      new EncodeOptions(Format.STREAM, 64, Compression.NONE, false, null);

  private final Format format;
  private final int alignment;
  private final Compression compression;
  private final boolean dictionaryDeltas;
  private final @Nullable Scheduler scheduler;

  private EncodeOptions(
      Format format,
      int alignment,
      Compression compression,
      boolean dictionaryDeltas,
      @Nullable Scheduler scheduler) {
    this.format = Objects.requireNonNull(format, "format");
    this.alignment = alignment;
    this.compression = Objects.requireNonNull(compression, "compression");
    this.dictionaryDeltas = dictionaryDeltas;
    this.scheduler = scheduler;
  }

  /** An uncompressed stream, aligned to 64 bytes, in which a changed dictionary is replaced. */
  public static EncodeOptions defaults() {
    return DEFAULTS;
  }

  /** Writes a stream or a file. A file has one merged dictionary per field, after its batches. */
  public EncodeOptions withFormat(Format format) {
    return new EncodeOptions(format, alignment, compression, dictionaryDeltas, scheduler);
  }

  /** Aligns buffers to 64 bytes, or to 8, which makes small batches smaller. */
  public EncodeOptions withAlignment(int alignment) {
    if (alignment != 8 && alignment != 64) {
      throw new IllegalArgumentException("alignment must be 8 or 64, not " + alignment);
    }
    return new EncodeOptions(format, alignment, compression, dictionaryDeltas, scheduler);
  }

  /** Compresses each buffer. One that does not shrink is stored as it is. */
  public EncodeOptions withCompression(Compression compression) {
    return new EncodeOptions(format, alignment, compression, dictionaryDeltas, scheduler);
  }

  /** Sends only the new values of a dictionary that has grown. Polars cannot read that. */
  public EncodeOptions withDictionaryDeltas(boolean dictionaryDeltas) {
    return new EncodeOptions(format, alignment, compression, dictionaryDeltas, scheduler);
  }

  /** Where large batches are compressed. Default: {@code Schedulers.parallel()}. */
  public EncodeOptions withScheduler(Scheduler scheduler) {
    return new EncodeOptions(
        format,
        alignment,
        compression,
        dictionaryDeltas,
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

  /** See {@link #withScheduler}. */
  public Scheduler scheduler() {
    return scheduler == null ? Schedulers.parallel() : scheduler;
  }
}
