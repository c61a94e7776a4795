package io.arrowflux.ipc;

import io.arrowflux.memory.Bytes;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * How to decode. Immutable: each {@code with} method returns a changed copy.
 *
 * <p>The default limits follow the heap's size. They apply to each subscription alone.
 */
public final class DecodeOptions {
  private static final long HEAP = Runtime.getRuntime().maxMemory();
  private static final int DEEPEST_NESTING = 256;
  private static final DecodeOptions DEFAULTS = new DecodeOptions(new Values());

  /** Changed only before it is published, through the final field below. */
  private static final class Values {
    int maxMetadataBytes = (int) Math.min(64L << 20, HEAP / 16);
    int maxBodyBytes = (int) Math.min(1L << 30, HEAP / 4);
    long maxDictionaryBytes = maxBodyBytes;
    int maxNestingDepth = 64;
    boolean strict;
    boolean zeroCopy;
    boolean reusedMemory;
    boolean stopAtEndMarker;
    boolean requireEndMarker;
    Function<Schema, int[]> columns =
        schema -> IntStream.range(0, schema.fields().size()).toArray();
    Consumer<Metadata> footerListener = metadata -> {};
    @Nullable Scheduler scheduler;
  }

  private final Values values;

  private DecodeOptions(Values values) {
    this.values = values;
  }

  /** Borrowed input, the default checks and limits, all columns, read to the end of the input. */
  public static DecodeOptions defaults() {
    return DEFAULTS;
  }

  /** Limits one message's metadata. Default: 64 MiB, or a sixteenth of the heap if that is less. */
  public DecodeOptions withMaxMetadataBytes(int bytes) {
    requireRange("maxMetadataBytes", bytes, Integer.MAX_VALUE);
    return with(copy -> copy.maxMetadataBytes = Math.min(bytes, Bytes.MAX_LENGTH));
  }

  /**
   * Limits one message's body, as sent and decompressed, and how much of a file is gathered in
   * memory. Default: 1 GiB, or a quarter of the heap if that is less.
   */
  public DecodeOptions withMaxBodyBytes(int bytes) {
    requireRange("maxBodyBytes", bytes, Integer.MAX_VALUE);
    return with(copy -> copy.maxBodyBytes = Math.min(bytes, Bytes.MAX_LENGTH));
  }

  /** Limits all current dictionaries together. Default: 1 GiB, or a quarter of the heap if less. */
  public DecodeOptions withMaxDictionaryBytes(long bytes) {
    requireRange("maxDictionaryBytes", bytes, Long.MAX_VALUE);
    return with(copy -> copy.maxDictionaryBytes = bytes);
  }

  /** Limits how deep fields nest, a flat column being 1. Default: 64; at most 256. */
  public DecodeOptions withMaxNestingDepth(int depth) {
    requireRange("maxNestingDepth", depth, DEEPEST_NESTING);
    return with(copy -> copy.maxNestingDepth = depth);
  }

  /** Also checks UTF-8, null counts, map keys, and the ranges of decimals, dates and times. */
  public DecodeOptions withStrict(boolean strict) {
    return with(copy -> copy.strict = strict);
  }

  /**
   * Lets batches share the input's memory. Only for buffers that never change again, such as mapped
   * files and byte arrays: Reactor Netty and Spring recycle theirs.
   */
  public DecodeOptions withZeroCopy(boolean zeroCopy) {
    return with(copy -> copy.zeroCopy = zeroCopy);
  }

  /**
   * Decodes each batch into the memory of an earlier one, which is faster for a fold. A batch is
   * then valid only during the {@code onNext} or callback that gets it, or until an iterator's next
   * {@code hasNext}. After that, reading it or any column or slice of it throws an {@link
   * IllegalStateException}; keep its {@code copy()} instead. Batches that are decoded without a
   * copy, and batches that are returned in a list, stay valid.
   */
  public DecodeOptions withReusedMemory(boolean reuse) {
    return with(copy -> copy.reusedMemory = reuse);
  }

  /** Completes at the first end marker and cancels the source, which may be waiting for a reply. */
  public DecodeOptions withStopAtEndMarker(boolean stop) {
    return with(copy -> copy.stopAtEndMarker = stop);
  }

  /**
   * Treats a stream without an end marker as truncated. The Arrow format itself allows a stream to
   * end without one.
   */
  public DecodeOptions withRequireEndMarker(boolean require) {
    return with(copy -> copy.requireEndMarker = require);
  }

  /** Keeps the named columns, in this order. The others are not copied, decompressed or checked. */
  public DecodeOptions withColumns(String... names) {
    List<String> wanted = List.of(names);
    return with(
        copy -> copy.columns = schema -> wanted.stream().mapToInt(schema::indexOf).toArray());
  }

  /** Keeps the columns at these positions; see {@link #withColumns(String...)}. */
  public DecodeOptions withColumns(int... positions) {
    int[] wanted = positions.clone();
    return with(copy -> copy.columns = schema -> wanted.clone());
  }

  /**
   * Sets a listener for the metadata in a file's footer. It is called before the first batch when
   * reading a path, and usually after the last batch when decoding bytes. A stream has no footer.
   */
  public DecodeOptions withFooterListener(Consumer<Metadata> listener) {
    Objects.requireNonNull(listener, "listener");
    return with(copy -> copy.footerListener = listener);
  }

  /** Where large messages are decompressed and checked. Default: {@code Schedulers.parallel()}. */
  public DecodeOptions withScheduler(Scheduler scheduler) {
    Objects.requireNonNull(scheduler, "scheduler");
    return with(copy -> copy.scheduler = scheduler);
  }

  /** See {@link #withMaxMetadataBytes}. */
  public int maxMetadataBytes() {
    return values.maxMetadataBytes;
  }

  /** See {@link #withMaxBodyBytes}. */
  public int maxBodyBytes() {
    return values.maxBodyBytes;
  }

  /** See {@link #withMaxDictionaryBytes}. */
  public long maxDictionaryBytes() {
    return values.maxDictionaryBytes;
  }

  /** See {@link #withMaxNestingDepth}. */
  public int maxNestingDepth() {
    return values.maxNestingDepth;
  }

  /** See {@link #withStrict}. */
  public boolean strict() {
    return values.strict;
  }

  /** See {@link #withZeroCopy}. */
  public boolean zeroCopy() {
    return values.zeroCopy;
  }

  /** See {@link #withReusedMemory}. */
  public boolean reusedMemory() {
    return values.reusedMemory;
  }

  /** See {@link #withStopAtEndMarker}. */
  public boolean stopAtEndMarker() {
    return values.stopAtEndMarker;
  }

  /** See {@link #withRequireEndMarker}. */
  public boolean requireEndMarker() {
    return values.requireEndMarker;
  }

  /** The positions that {@link #withColumns(String...)} keeps of a schema; by default, all. */
  public int[] columns(Schema schema) {
    return values.columns.apply(schema);
  }

  /** See {@link #withFooterListener}. */
  public Consumer<Metadata> footerListener() {
    return values.footerListener;
  }

  /** See {@link #withScheduler}. */
  public Scheduler scheduler() {
    return values.scheduler == null ? Schedulers.parallel() : values.scheduler;
  }

  private DecodeOptions with(Consumer<Values> change) {
    var copy = new Values();
    copy.maxMetadataBytes = values.maxMetadataBytes;
    copy.maxBodyBytes = values.maxBodyBytes;
    copy.maxDictionaryBytes = values.maxDictionaryBytes;
    copy.maxNestingDepth = values.maxNestingDepth;
    copy.strict = values.strict;
    copy.zeroCopy = values.zeroCopy;
    copy.reusedMemory = values.reusedMemory;
    copy.stopAtEndMarker = values.stopAtEndMarker;
    copy.requireEndMarker = values.requireEndMarker;
    copy.columns = values.columns;
    copy.footerListener = values.footerListener;
    copy.scheduler = values.scheduler;
    change.accept(copy);
    return new DecodeOptions(copy);
  }

  private static void requireRange(String name, long value, long most) {
    if (value < 1 || value > most) {
      throw new IllegalArgumentException(name + " must be from 1 to " + most + ", not " + value);
    }
  }
}
