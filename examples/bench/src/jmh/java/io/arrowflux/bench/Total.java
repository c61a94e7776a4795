package io.arrowflux.bench;

import java.util.function.ToLongFunction;
import reactor.core.publisher.Flux;

/** Adds up what a benchmark reads, without boxing. */
final class Total {
  private long sum;

  private Total() {}

  static <T> long of(Flux<T> items, ToLongFunction<T> read) {
    var total = new Total();
    items.doOnNext(item -> total.sum += read.applyAsLong(item)).blockLast();
    return total.sum;
  }
}
