package io.arrowflux.parquet;

import io.arrowflux.ArrowStream;
import io.arrowflux.FileFormat;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.file.InputFiles;
import io.arrowflux.flux.CallersTransaction;
import io.arrowflux.ipc.Compression;
import io.arrowflux.schema.TimeUnit;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/**
 * Parquet files, with no Hadoop. Immutable: each {@code with} method returns a changed copy.
 *
 * <pre>{@code
 * ArrowFlux.read(source, in -> Parquet.defaults().write(target, in));
 * }</pre>
 *
 * <p>The Arrow schema is stored in the file as pyarrow stores it, so every type comes back as it
 * was.
 */
public final class Parquet implements FileFormat {
  private static final Parquet DEFAULTS = new Parquet(new Settings());

  private final Settings settings;

  private Parquet(Settings settings) {
    this.settings = settings;
  }

  /** Reads all columns, and writes with ZSTD, dictionaries and statistics. */
  public static Parquet defaults() {
    return DEFAULTS;
  }

  /** How pages are compressed in writing. Default: ZSTD. */
  public Parquet withCompression(Compression compression) {
    Objects.requireNonNull(compression, "compression");
    return with(copy -> copy.compression = compression);
  }

  /**
   * Ends a row group at this size in memory. A writer holds about three row groups at once.
   * Default: 64 MiB, or 1/16 of the heap if less.
   */
  public Parquet withRowGroupBytes(long bytes) {
    return with(copy -> copy.rowGroupBytes = positive(bytes));
  }

  /** Ends a row group at this many rows. Default: 1,048,576. */
  public Parquet withRowGroupRows(int rows) {
    return with(copy -> copy.rowGroupRows = (int) positive(rows));
  }

  /** Reads only these columns, in this order, and fetches no byte of the others. */
  public Parquet withColumns(String... names) {
    return with(copy -> copy.columns = List.of(names));
  }

  /** Reads at most so many rows into a batch, and fewer if they are large. Default: 65,536. */
  public Parquet withBatchRows(int rows) {
    return with(copy -> copy.batchRows = (int) positive(rows));
  }

  /**
   * The unit for the old INT96 timestamps. Default: microseconds for Spark's files, which have no
   * finer digits, and otherwise nanoseconds.
   */
  public Parquet withInt96Unit(TimeUnit unit) {
    Objects.requireNonNull(unit, "unit");
    return with(copy -> copy.int96Unit = unit);
  }

  /**
   * Limits a file's footer, which takes about ten times as much once read. Default: 64 MiB, or 1/64
   * of the heap if less.
   */
  public Parquet withMaxFooterBytes(int bytes) {
    return with(copy -> copy.maxFooterBytes = (int) positive(bytes));
  }

  /**
   * Limits what reading holds: a page and a dictionary of each column, and the batch. Default: 1
   * GiB, or 1/4 of the heap if less.
   */
  public Parquet withMaxBytes(int bytes) {
    return with(copy -> copy.maxBytes = (int) positive(bytes));
  }

  /** Limits how deep the fields that are read may nest. Default: 64; at most 256. */
  public Parquet withMaxNestingDepth(int depth) {
    return with(copy -> copy.maxNestingDepth = (int) Math.min(256, positive(depth)));
  }

  @Override
  public String ending() {
    return "parquet";
  }

  @Override
  public <T> Flux<T> read(Path path, Function<ArrowStream, ? extends Publisher<T>> scope) {
    return Flux.using(
            () -> AsynchronousFileChannel.open(InputFiles.noFolder(path)),
            file -> read(new FileRanges(file), scope),
            InputFiles::close)
        .subscribeOn(Schedulers.boundedElastic(), false);
  }

  /** Reads the batches of a file that is fetched in parts. */
  public Flux<RecordBatch> read(ByteRanges file) {
    return read(file, ArrowStream::batches);
  }

  /**
   * Reads a file that is fetched in parts, within a scope. No thread blocks while a part is
   * fetched.
   */
  public <T> Flux<T> read(ByteRanges file, Function<ArrowStream, ? extends Publisher<T>> scope) {
    Objects.requireNonNull(scope, "scope");
    return FileFooter.read(file, settings)
        .<T>flatMapMany(footer -> scope.apply(new Scan(file, footer, settings).stream()))
        .contextWrite(CallersTransaction::note);
  }

  @Override
  public Flux<ByteBuffer> encode(ArrowStream stream) {
    return RowGroups.encode(stream, settings);
  }

  @Override
  public String toString() {
    // With each name's length, since a comma in a name would make two lists print alike.
    List<String> columns =
        settings.columns == null
            ? null
            : settings.columns.stream().map(name -> name.length() + ":" + name).toList();
    return "Parquet[%s, %s]".formatted(columns, settings.int96Unit);
  }

  private Parquet with(Consumer<Settings> change) {
    Settings changed = settings.clone();
    change.accept(changed);
    return new Parquet(changed);
  }

  private static long positive(long limit) {
    if (limit <= 0) {
      throw new IllegalArgumentException("a limit must be positive, not " + limit);
    }
    return limit;
  }
}
