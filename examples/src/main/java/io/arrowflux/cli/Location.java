package io.arrowflux.cli;

import io.arrowflux.ArrowStream;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.transport.ArrowSource;
import java.net.URI;
import java.nio.file.Path;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A SRC or DST argument. Its {@code toString} names it in messages. */
interface Location {
  static Location parse(String text, Shell shell) {
    if (text.equals("-")) {
      return new StandardStreams(shell);
    }
    return text.matches("\\w{2,}://.*")
        ? new UrlLocation(URI.create(text))
        : new PathLocation(Path.of(text));
  }

  /** Decodes this source, anew for each subscriber. */
  <T> Flux<T> read(Reading reading, Function<ArrowStream, Publisher<T>> scope);

  /** This source's messages, with their columns left alone. */
  Flux<Frame> frames();

  /** Encodes to this target. If the stream fails, what was written does not look complete. */
  Mono<Void> write(ArrowStream stream, EncodeOptions options);

  /** This source, for a server to open for each client. */
  default ArrowSource asSource() {
    return out -> read(Reading.DEFAULT, out::apply);
  }

  /** Whether reading uses this source up, as with a pipe. */
  default boolean isReadOnce() {
    return false;
  }
}
