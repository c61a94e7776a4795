package io.arrowflux.cli;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowStream;
import io.arrowflux.FileFormat;
import io.arrowflux.Resumable;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.text.TextFormat;
import java.nio.file.Files;
import java.util.OptionalInt;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A path or stdin that holds CSV, JSON lines or Parquet. */
record FormattedLocation(Location bytes, Function<Reading, FileFormat> formats)
    implements Location {
  @Override
  public <T> Flux<T> read(Reading reading, Function<ArrowStream, Publisher<T>> scope) {
    FileFormat format = formats.apply(reading);
    if (format instanceof TextFormat<?> text
        && (reading.chunkSize().isPresent() || !(bytes instanceof PathLocation))) {
      return text.decode(bytes.chunks(reading.chunkSize()), scope);
    } else if (bytes instanceof PathLocation file
        && (format instanceof TextFormat || !Files.exists(file.path()) || !file.isReadOnce())) {
      return format.read(file.path(), scope);
    }
    // Parquet is read from its end, so a pipe is first copied to a file.
    return Flux.using(
        () -> Files.createTempFile("arrowflux-", ".parquet"),
        copy ->
            new PathLocation(copy)
                .write(bytes.chunks(OptionalInt.of(1 << 16)))
                .thenMany(format.read(copy, scope)),
        copy -> copy.toFile().delete());
  }

  @Override
  public Resumable resumable(Reading reading) {
    return Resumable.of(((PathLocation) bytes).path(), formats.apply(reading));
  }

  /** Those of the stream that it becomes. */
  @Override
  public Flux<Frame> frames() {
    return read(Reading.DEFAULT, ArrowFlux::encodeFrames);
  }

  @Override
  public Mono<Void> write(ArrowStream stream, EncodeOptions options) {
    return bytes.write(formats.apply(Reading.DEFAULT).encode(stream));
  }

  @Override
  public boolean isReadOnce() {
    return bytes.isReadOnce();
  }

  @Override
  public String toString() {
    return bytes.toString();
  }
}
