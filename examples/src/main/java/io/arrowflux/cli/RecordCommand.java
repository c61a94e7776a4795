package io.arrowflux.cli;

import io.arrowflux.ArrowStream;
import io.arrowflux.Position;
import io.arrowflux.Resumable;
import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.parquet.Parquet;
import io.arrowflux.recording.Recording;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;
import reactor.core.publisher.Flux;

@Command(name = "record", description = "Append SRC to rolling files in a folder.")
final class RecordCommand implements Runnable {
  private final Shell shell;

  @Parameters(index = "0", paramLabel = "SRC", description = "The stream or file to read.")
  @SuppressWarnings("NullAway.Init") // picocli sets it
  private Location source;

  @Parameters(
      index = "1",
      paramLabel = "DIR",
      description = "The recording's folder, which is made if need be.")
  @SuppressWarnings("NullAway.Init") // picocli sets it
  private Path folder;

  @Option(
      names = "--rows-per-file",
      paramLabel = "N",
      converter = Numbers.Positive.class,
      description = "End each file after N rows.")
  private @Nullable Integer rowsPerFile;

  @Option(
      names = "--seconds-per-file",
      paramLabel = "N",
      converter = Numbers.Positive.class,
      description = "End each file N seconds after its first row.")
  private @Nullable Integer secondsPerFile;

  @Option(
      names = "--compression",
      paramLabel = "none|lz4|zstd",
      description = "Compress each buffer. Default: none.")
  private Compression compression = Compression.NONE;

  @Option(
      names = "--format",
      paramLabel = "stream|parquet",
      description = "The format of finished files. Default: stream.")
  private DataFormat format = DataFormat.STREAM;

  @Mixin private final Selection selection = new Selection();
  @Mixin private final RequestOptions request = new RequestOptions();

  RecordCommand(Shell shell) {
    this.shell = shell;
  }

  @Override
  public void run() {
    Recording recording = recording();
    Location from = request.source(source);
    if (from instanceof RecordingLocation own
        && own.folder().toAbsolutePath().normalize().equals(folder.toAbsolutePath().normalize())) {
      throw new TypeConversionException("SRC and DIR are the same recording");
    }
    var reading = selection.reading();
    Flux<Position> stored =
        request.resumes()
            ? recording.append(untilStopped(from.resumable(reading)))
            : from.read(reading, in -> recording.append(untilStopped(in)));
    stored.blockLast();
  }

  private Recording recording() {
    Recording recording =
        Recording.in(folder).withEncoding(EncodeOptions.defaults().withCompression(compression));
    if (format == DataFormat.PARQUET) {
      recording = recording.withFormat(Parquet.defaults());
    } else if (format != DataFormat.STREAM) {
      throw new TypeConversionException("a recording's files are streams or Parquet");
    }
    if (rowsPerFile != null) {
      recording = recording.withRowsPerFile(rowsPerFile).withBytesPerFile(Long.MAX_VALUE);
    }
    return secondsPerFile == null
        ? recording
        : recording.withTimePerFile(Duration.ofSeconds(secondsPerFile));
  }

  /** Ctrl-C is the usual end of a recording, and no failure. */
  private ArrowStream untilStopped(ArrowStream in) {
    return in.transform(batches -> batches.takeUntilOther(shell.stop().whenRaised()));
  }

  private Resumable untilStopped(Resumable feed) {
    return new Resumable() {
      @Override
      public <T> Flux<T> read(
          Position from, BiFunction<Position, ArrowStream, ? extends Publisher<T>> scope) {
        return feed.read(from, (first, in) -> scope.apply(first, untilStopped(in)));
      }
    };
  }
}
