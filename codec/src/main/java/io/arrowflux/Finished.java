package io.arrowflux;

import java.util.function.BiFunction;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

/** A stream that, by its user's word, gets no more rows. It has its source's positions. */
record Finished(Resumable source) implements Resumable {
  @Override
  public <T> Flux<T> read(
      Position from, BiFunction<Position, ArrowStream, ? extends Publisher<T>> scope) {
    return source.read(from, scope);
  }
}
