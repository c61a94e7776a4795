package io.arrowflux.transport;

import io.arrowflux.ArrowStream;
import java.util.Objects;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Mono;

/**
 * A stream to send whose schema is known only later, or whose batches live only within a scope.
 *
 * <pre>{@code
 * ArrowSource file = out -> ArrowFlux.read(path, out);
 * ArrowSource relay = out -> upstream.receive(out);
 * ArrowSource query = out -> findStream().flatMap(out);
 * }</pre>
 */
@FunctionalInterface
public interface ArrowSource {
  /**
   * Called for each peer. The result must subscribe once to what {@code out} returns, which
   * completes when the stream has been written, and must pass on its errors.
   */
  Publisher<Void> open(Function<ArrowStream, Mono<Void>> out);

  /** A source that subscribes to the stream's batches anew for each peer. */
  static ArrowSource of(ArrowStream stream) {
    Objects.requireNonNull(stream, "stream");
    return out -> out.apply(stream);
  }
}
