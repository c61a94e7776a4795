package io.arrowflux.cli;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowStream;
import io.arrowflux.Resumable;
import io.arrowflux.file.PathSink;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Frame;
import java.io.FileInputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalInt;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A file, a named pipe or a device. */
record PathLocation(Path path) implements Location {
  @Override
  public <T> Flux<T> read(Reading reading, Function<ArrowStream, Publisher<T>> scope) {
    return reading.chunkSize().isPresent()
        ? ArrowFlux.decode(chunks(reading.chunkSize()), reading.options(), scope)
        : ArrowFlux.read(path, reading.options(), scope);
  }

  @Override
  public Resumable resumable(Reading reading) {
    return Resumable.of(path);
  }

  @Override
  public Flux<Frame> frames() {
    return ArrowFlux.frames(chunks(OptionalInt.empty()));
  }

  @Override
  public Mono<Void> write(ArrowStream stream, EncodeOptions options) {
    return ArrowFlux.write(path, stream, options);
  }

  @Override
  public DataFormat format() {
    return DataFormat.of(path);
  }

  @Override
  public Mono<Void> write(Flux<ByteBuffer> chunks) {
    return PathSink.write(path, chunks);
  }

  @Override
  public boolean isReadOnce() {
    return !Files.isRegularFile(path);
  }

  @Override
  public String toString() {
    return path.toString();
  }

  /** Buffering a stream from {@code Files} would seek, which a pipe refuses. */
  @Override
  public Flux<ByteBuffer> chunks(OptionalInt size) {
    return InputChunks.of(() -> new FileInputStream(path.toFile()), size);
  }
}
