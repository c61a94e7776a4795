package io.arrowflux.transport;

import java.util.Map;
import java.util.function.Function;
import reactor.core.publisher.Flux;

/** Wraps each call, for tracing. {@code ArrowObservations} is the one for Micrometer. */
public interface CallObserver {
  /** Runs a client's call, given the headers to add to it. */
  default <T> Flux<T> onClient(String protocol, Function<Map<String, String>, Flux<T>> call) {
    return call.apply(Map.of());
  }

  /** Runs a server's call, which came with these headers. Their names are in lower case. */
  default <T> Flux<T> onServer(Peer peer, Map<String, String> headers, Flux<T> call) {
    return call;
  }
}
