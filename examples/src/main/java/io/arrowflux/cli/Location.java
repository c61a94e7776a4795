package io.arrowflux.cli;

import io.arrowflux.ArrowStream;
import io.arrowflux.Resumable;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Frame;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalInt;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A SRC or DST argument. Its {@code toString} names it in messages. */
interface Location extends Source {
  static Location parse(String text, Shell shell) {
    if (text.equals("-")) {
      return new StandardStreams(shell);
    }
    if (!Url.resembles(text)) {
      return new PathLocation(Path.of(text));
    }
    Url url = Url.parse(text);
    return url.scheme().startsWith("grpc")
        ? new FlightLocation(url, Request.PLAIN)
        : new UrlLocation(url, Request.PLAIN);
  }

  /** This source's messages, with their columns left alone. */
  Flux<Frame> frames();

  /** Encodes to this target. If the stream fails, what was written does not look complete. */
  Mono<Void> write(ArrowStream stream, EncodeOptions options);

  /** This source, to be read from any position. */
  default Resumable resumable(Reading reading) {
    throw new UnsupportedOperationException(this + " cannot be read from a position");
  }

  /** This location, with what to tell its server if it has one. */
  default Location asking(Request request) {
    return this;
  }

  /** The scheme, host and port of a server that takes headers. */
  default Optional<String> origin() {
    return Optional.empty();
  }

  /** The format that its name stands for. */
  default DataFormat format() {
    return DataFormat.STREAM;
  }

  /** The bytes of a path or of stdin. */
  default Flux<ByteBuffer> chunks(OptionalInt size) {
    throw new UnsupportedOperationException(this + " gives only Arrow");
  }

  /** Writes bytes to a path or to stdout. */
  default Mono<Void> write(Flux<ByteBuffer> chunks) {
    throw new UnsupportedOperationException(this + " takes only Arrow");
  }

  /** Whether reading uses this source up, as with a pipe. */
  default boolean isReadOnce() {
    return false;
  }
}
