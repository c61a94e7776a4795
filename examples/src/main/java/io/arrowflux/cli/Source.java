package io.arrowflux.cli;

import io.arrowflux.ArrowStream;
import io.arrowflux.transport.ArrowSource;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

/** Where a command's rows come from: a SRC argument, or a query. */
interface Source {
  /** Reads this source, anew for each subscriber. */
  <T> Flux<T> read(Reading reading, Function<ArrowStream, Publisher<T>> scope);

  static Source of(ArrowStream stream) {
    return new Source() {
      @Override
      public <T> Flux<T> read(Reading reading, Function<ArrowStream, Publisher<T>> scope) {
        return Flux.defer(() -> scope.apply(stream));
      }
    };
  }

  /** This source, for a server to open for each client. */
  default ArrowSource asSource() {
    return out -> read(Reading.DEFAULT, out::apply);
  }
}
