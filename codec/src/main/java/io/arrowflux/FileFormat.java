package io.arrowflux;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.file.PathSink;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * A format other than Arrow's own, such as CSV or Parquet, with its options. The artifacts {@code
 * arrowflux-text} and {@code arrowflux-parquet} have them.
 *
 * <p>Bad data fails with an {@link ArrowException}, after every sound batch before it, and a path
 * that cannot be used with an {@link java.io.IOException}. No long work is done on an event loop.
 */
public interface FileFormat {
  /** The usual ending of a file's name, without the dot. */
  String ending();

  /**
   * The format's name, and the options that decide which rows and values it reads. The positions of
   * {@link Resumable#of(Path, FileFormat)} hold only while this text stays the same.
   */
  @Override
  String toString();

  /** Reads a file within a scope, which may subscribe to the batches once. */
  <T> Flux<T> read(Path path, Function<ArrowStream, ? extends Publisher<T>> scope);

  /** Reads a file's batches. */
  default Flux<RecordBatch> read(Path path) {
    return read(path, ArrowStream::batches);
  }

  /**
   * Encodes into chunks that never change and may be kept.
   *
   * @throws ArrowException at once, if the format cannot hold a column's type
   */
  Flux<ByteBuffer> encode(ArrowStream stream);

  /** Writes a file, which appears under its name only when it is complete and on disk. */
  default Mono<Void> write(Path path, ArrowStream stream) {
    return Mono.defer(() -> PathSink.write(path, encode(stream)));
  }
}
