package io.arrowflux.recording;

import io.arrowflux.ArrowStream;
import io.arrowflux.FileFormat;
import io.arrowflux.Position;
import io.arrowflux.Resumable;
import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.function.BiFunction;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.retry.Retry;

/**
 * A folder of plain Arrow streams, which one writer appends to and anyone can read as one stream.
 * Immutable: each {@code with} method returns a changed copy.
 *
 * <pre>{@code
 * Recording trades = Recording.in(folder).withTimePerFile(Duration.ofHours(1));
 * trades.append(feed).subscribe();
 * ArrowHttp.server(http).sendResumable(trades.following()).bindNow();
 * }</pre>
 *
 * <p>All I/O is done on {@code Schedulers.boundedElastic()}, and can fail with an {@link
 * java.io.IOException}.
 */
public final class Recording implements Resumable {
  private final Folder folder;
  private final Rolling rolling;
  private final EncodeOptions encoding;
  private final DecodeOptions decoding;
  private final boolean follows;

  private Recording(
      Folder folder,
      Rolling rolling,
      EncodeOptions encoding,
      DecodeOptions decoding,
      boolean follows) {
    this.folder = folder;
    this.rolling = rolling;
    this.encoding = encoding;
    this.decoding = decoding;
    this.follows = follows;
  }

  /**
   * The recording in a folder, with files of 64 MiB that are kept for ever. The first append makes
   * the folder.
   */
  public static Recording in(Path folder) {
    return new Recording(
        new Folder(Objects.requireNonNull(folder, "folder"), null),
        Rolling.DEFAULT,
        EncodeOptions.defaults(),
        DecodeOptions.defaults(),
        false);
  }

  /** Ends each file at exactly this many rows, or earlier by another limit. */
  public Recording withRowsPerFile(long rows) {
    return with(
        new Rolling(
            rows, rolling.bytes(), rolling.time(), rolling.keptBytes(), rolling.keptTime()));
  }

  /** Ends each file with the batch that takes it to this size. Default: 64 MiB. */
  public Recording withBytesPerFile(long bytes) {
    return with(
        new Rolling(
            rolling.rows(), bytes, rolling.time(), rolling.keptBytes(), rolling.keptTime()));
  }

  /** Ends each file this long after its first row, even if the stream is quiet then. */
  public Recording withTimePerFile(Duration time) {
    return with(
        new Rolling(
            rolling.rows(), rolling.bytes(), time, rolling.keptBytes(), rolling.keptTime()));
  }

  /** Deletes the oldest files while the finished ones together are larger than this. */
  public Recording withRetainedBytes(long bytes) {
    return with(
        new Rolling(rolling.rows(), rolling.bytes(), rolling.time(), bytes, rolling.keptTime()));
  }

  /** Deletes each file this long after it was finished, while a writer runs. */
  public Recording withRetainedTime(Duration time) {
    return with(
        new Rolling(rolling.rows(), rolling.bytes(), rolling.time(), rolling.keptBytes(), time));
  }

  /** How to encode, such as with compression. The format is always the stream's. */
  public Recording withEncoding(EncodeOptions options) {
    return new Recording(folder, rolling, options.withFormat(Format.STREAM), decoding, follows);
  }

  /**
   * Turns each finished file into this format, such as Parquet, which must give back the same rows.
   * The open file stays an Arrow stream. A reader needs the format too, and reads both kinds.
   */
  public Recording withFormat(FileFormat format) {
    return new Recording(
        new Folder(folder.path(), Objects.requireNonNull(format, "format")),
        rolling,
        encoding,
        decoding,
        follows);
  }

  /** How to decode, such as with higher limits or fewer columns. */
  public Recording withDecoding(DecodeOptions options) {
    return new Recording(
        folder, rolling, encoding, Objects.requireNonNull(options, "options"), follows);
  }

  /** This recording, but with readers that wait for further rows and never complete. */
  public Recording following() {
    return new Recording(folder, rolling, encoding, decoding, true);
  }

  /**
   * Appends a stream. It emits the recording's end position whenever more rows are on disk, which
   * takes about a second at most. A slow subscriber gets only the latest position. However the
   * append stops, the open file is finished, at the latest by the next append.
   *
   * <p>It fails with an {@link IllegalStateException} if another writer has the folder or the
   * recording follows a resumable source, and with an {@link ArrowException} if the recording has
   * other fields.
   */
  public Flux<Position> append(ArrowStream stream) {
    return append(Position.START, stream);
  }

  /**
   * Appends a resumable source, from where the last such append left it. The source's position is
   * stored with the rows, so each row is recorded once, however often this process is killed.
   */
  public Flux<Position> append(Resumable source) {
    return Mono.fromCallable(() -> folder.hasRecording() ? folder.state().source() : Position.START)
        .subscribeOn(Schedulers.boundedElastic())
        .flatMapMany(from -> source.read(from, this::append))
        .retryWhen(
            Retry.max(1)
                .filter(Recorder.SourceMoved.class::isInstance)
                .onRetryExhaustedThrow((spec, last) -> last.failure()));
  }

  /**
   * Reads the rows that were stored when reading began. With {@link #following}, it also reads all
   * later rows.
   */
  @Override
  public <T> Flux<T> read(
      Position from, BiFunction<Position, ArrowStream, ? extends Publisher<T>> scope) {
    return new Playback(folder, decoding, follows).read(from, scope);
  }

  private Flux<Position> append(Position source, ArrowStream stream) {
    return Appending.run(
        stream,
        cancelled -> Recorder.open(folder, stream.schema(), source, rolling, encoding, cancelled));
  }

  private Recording with(Rolling other) {
    return new Recording(folder, other, encoding, decoding, follows);
  }
}
