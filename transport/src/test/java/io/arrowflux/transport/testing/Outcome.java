package io.arrowflux.transport.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.transport.TransportException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What a receiver got: some batches, and then the end or an error. */
public record Outcome(List<RecordBatch> batches, @Nullable Throwable error) {
  public static Outcome of(Flux<RecordBatch> batches) {
    return observe(batches).block(Batches.PATIENCE);
  }

  public static Mono<Outcome> observe(Flux<RecordBatch> batches) {
    List<RecordBatch> seen = new ArrayList<>();
    return batches
        .doOnNext(seen::add)
        .then(Mono.just(new Outcome(seen, null)))
        .onErrorResume(error -> Mono.just(new Outcome(seen, error)));
  }

  /** A server's sink, which reports each peer's outcome and passes its error on. */
  public static Function<ArrowStream, Mono<Void>> into(Mailbox<Outcome> outcomes) {
    return in ->
        observe(in.batches())
            .doOnNext(outcomes::add)
            .flatMap(outcome -> outcome.error == null ? Mono.empty() : Mono.error(outcome.error));
  }

  public void assertIs(List<RecordBatch> sent) {
    assertThat(error).isNull();
    assertThat(batches).isEqualTo(sent);
  }

  public void assertFailedAfter(List<RecordBatch> sent) {
    assertThat(batches).isEqualTo(sent);
    boolean wrappedBySpring =
        error instanceof WebClientResponseException || error instanceof ResponseStatusException;
    assertThat(wrappedBySpring ? error.getCause() : error)
        .isInstanceOfAny(ArrowException.class, TransportException.class);
  }

  public void assertIsAllOrFailedPrefixOf(List<RecordBatch> sent) {
    assertThat(batches).isEqualTo(error == null ? sent : sent.subList(0, batches.size()));
  }
}
