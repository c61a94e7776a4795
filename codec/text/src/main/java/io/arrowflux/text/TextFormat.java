package io.arrowflux.text;

import io.arrowflux.ArrowStream;
import io.arrowflux.FileFormat;
import io.arrowflux.column.Layouts;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.file.InputFiles;
import io.arrowflux.flux.ChunkCopies;
import io.arrowflux.flux.InOrder;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Schema;
import java.io.IOException;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.SynchronousSink;
import reactor.core.scheduler.Schedulers;

/**
 * What CSV and JSON lines share. Immutable: each {@code with} method returns a changed copy.
 *
 * <p>Types that are not given are inferred from the start of the input, and never so that a value
 * changes. A later value that does not fit is an {@link ArrowException} with its line and column.
 *
 * @param <F> the format itself
 */
public abstract sealed class TextFormat<F extends TextFormat<F>> implements FileFormat
    permits Csv, JsonLines {
  private static final int READ_BYTES = 512 << 10;

  /** About how much of a batch is printed in one piece. */
  private static final long BYTES_PER_PIECE = 128 << 10;

  final Settings settings;

  TextFormat(Settings settings) {
    this.settings = settings;
  }

  /**
   * Reads these columns, matched by name, and infers nothing. Any other column is an error, unless
   * {@link #withColumns} leaves it out.
   */
  public final F withSchema(Schema schema) {
    Objects.requireNonNull(schema, "schema");
    return with(copy -> copy.schema = schema);
  }

  /** Reads one column as this type. */
  public final F withType(String column, DataType type) {
    Map<String, DataType> all = new HashMap<>(settings.types);
    all.put(column, type);
    return with(copy -> copy.types = Map.copyOf(all));
  }

  /** Reads only these columns, in this order, and passes over all others. */
  public final F withColumns(String... names) {
    return with(copy -> copy.columns = List.of(names));
  }

  /** Rounds a value that has more digits than its type holds. By default that is an error. */
  public final F withRounding(RoundingMode rounding) {
    Objects.requireNonNull(rounding, "rounding");
    return with(copy -> copy.rounding = rounding);
  }

  /**
   * Whether the day comes before the month, so that 01/02/2024 is in February. By default the order
   * is inferred from a day above 12 at the start of the input.
   */
  public final F withDayFirst(boolean dayFirst) {
    return with(copy -> copy.dayFirst = dayFirst);
  }

  /** The encoding to read and write. Default: UTF-8. */
  public final F withCharset(Charset charset) {
    Objects.requireNonNull(charset, "charset");
    return with(copy -> copy.charset = charset);
  }

  /**
   * How much of the input is looked at before the first batch. Lower it for a slow live feed.
   * Default: 1 MiB.
   */
  public final F withSampleBytes(int bytes) {
    return with(copy -> copy.sampleBytes = positive(bytes));
  }

  /**
   * Limits one record, with any line breaks in it. Default: 64 MiB, or 1/32 of the heap if less.
   */
  public final F withMaxLineBytes(int bytes) {
    return with(copy -> copy.maxLineBytes = Math.min(positive(bytes), 1 << 29));
  }

  /** Limits the columns, nested ones included. Default: 10,000. */
  public final F withMaxColumns(int count) {
    return with(copy -> copy.maxColumns = positive(count));
  }

  /** Limits how deep JSON values nest. Default: 64; at most 256. */
  public final F withMaxNestingDepth(int depth) {
    return with(copy -> copy.maxNestingDepth = Math.min(positive(depth), 256));
  }

  /**
   * Decodes text that is cut into chunks anywhere. A chunk is borrowed only during {@code onNext}.
   */
  public final Flux<RecordBatch> decode(Publisher<? extends ByteBuffer> bytes) {
    return decode(bytes, ArrowStream::batches);
  }

  /**
   * Decodes within a scope, which is called when the schema is known and may subscribe to the
   * batches once.
   */
  public final <T> Flux<T> decode(
      Publisher<? extends ByteBuffer> bytes, Function<ArrowStream, ? extends Publisher<T>> scope) {
    return Parsing.of(
        new ChunkCopies(bytes).publishOn(Schedulers.boundedElastic(), 1),
        settings,
        sampleBytes(),
        this::parserFor,
        scope);
  }

  @Override
  public final <T> Flux<T> read(Path path, Function<ArrowStream, ? extends Publisher<T>> scope) {
    Flux<byte[]> chunks =
        Flux.using(
                () -> InputFiles.open(path),
                file -> Flux.<byte[]>generate(sink -> readChunk(file, sink)),
                InputFiles::close)
            .subscribeOn(Schedulers.boundedElastic());
    return Parsing.of(chunks, settings, sampleBytes(), this::parserFor, scope);
  }

  @Override
  public final Flux<ByteBuffer> encode(ArrowStream stream) {
    Printer printer = printerFor(stream.schema());
    Flux<RecordBatch> pieces =
        stream
            .batches()
            .map(Layouts::keepable)
            .concatMapDelayError(
                batch -> Flux.fromStream(() -> piecesOf(stream.schema(), batch)), 0);
    return Flux.defer(
        () -> {
          CharsetEncoder encoder =
              settings.charset
                  .newEncoder(); // one for the whole text, which has one byte-order mark
          return InOrder.map(pieces, Schedulers.parallel(), printer::print)
              .startWith(printer.header())
              .filter(text -> !text.isEmpty())
              .map(text -> bytesOf(text, encoder));
        });
  }

  int sampleBytes() {
    return settings.sampleBytes;
  }

  abstract F copy(Settings changed);

  /** Null if a longer sample is needed. */
  abstract @Nullable Parser parserFor(InputStart sample);

  abstract Printer printerFor(Schema schema);

  @Override
  public final String toString() {
    return getClass().getSimpleName() + settings.ofReading();
  }

  final F with(Consumer<Settings> change) {
    Settings changed = settings.clone();
    change.accept(changed);
    return copy(changed);
  }

  private static Stream<RecordBatch> piecesOf(Schema schema, RecordBatch batch) {
    schema.requireSameFields(batch.schema());
    long rowBytes =
        Long.BYTES
            + (long) schema.fields().size() * Long.BYTES
            + batch.byteSize() / Math.max(1, batch.rowCount());
    int rows = (int) Math.max(1, BYTES_PER_PIECE / rowBytes);
    return LongStream.iterate(0, from -> from < batch.rowCount(), from -> from + rows)
        .mapToObj(from -> batch.slice((int) from, (int) Math.min(rows, batch.rowCount() - from)));
  }

  private ByteBuffer bytesOf(String text, CharsetEncoder encoder) {
    if (settings.charset.equals(StandardCharsets.UTF_8)) {
      return ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8)).asReadOnlyBuffer();
    }
    CharBuffer chars = CharBuffer.wrap(text);
    ByteBuffer bytes = ByteBuffer.allocate((int) ((text.length() + 1) * encoder.maxBytesPerChar()));
    if (encoder.encode(chars, bytes, false).isError()) {
      throw ArrowException.Kind.MISMATCH.because(
          "%s has no character %s",
          settings.charset, Character.toString(text.codePointAt(chars.position())));
    }
    return bytes.flip().asReadOnlyBuffer();
  }

  private static void readChunk(FileChannel file, SynchronousSink<byte[]> sink) {
    try {
      ByteBuffer chunk = ByteBuffer.allocate(READ_BYTES);
      int count = file.read(chunk);
      if (count < 0) {
        sink.complete();
      } else {
        sink.next(count == READ_BYTES ? chunk.array() : Arrays.copyOf(chunk.array(), count));
      }
    } catch (IOException e) {
      sink.error(e);
    }
  }

  private static int positive(int limit) {
    if (limit <= 0) {
      throw new IllegalArgumentException("a limit must be positive, not " + limit);
    }
    return limit;
  }
}
