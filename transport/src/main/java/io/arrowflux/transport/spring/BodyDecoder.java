package io.arrowflux.transport.spring;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.Layouts;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.rows.Views;
import io.arrowflux.rows.mapping.HeapAllowance;
import io.arrowflux.transport.Peer;
import io.arrowflux.transport.TransportException;
import io.arrowflux.transport.guard.SharedLimits;
import io.arrowflux.transport.guard.Verdict;
import java.lang.reflect.Array;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import org.springframework.core.CollectionFactory;
import org.springframework.core.ResolvableType;
import org.springframework.http.HttpStatusCode;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Turns a stream into the elements that Spring asks for.
 *
 * @param limit on what one element expands to. A collection is one element
 * @param requestEnd completes once the handler no longer holds the body
 */
record BodyDecoder(
    ResolvableType element, BodyType type, Limit limit, HeldBodies held, Mono<Void> requestEnd) {
  /** A number of bytes, and the setting behind it. */
  record Limit(long bytes, String option) {}

  /** About what a batch's objects take, so that empty ones count too. */
  private static final int BYTES_PER_BATCH = 64;

  /** Reports a request's failure, and gives it its status. */
  static ResponseStatusException refusal(SharedLimits limits, Peer peer, Throwable error) {
    limits.report(peer, error);
    Verdict verdict = Verdict.onInput(error);
    return new ResponseStatusException(
        HttpStatusCode.valueOf(verdict.httpStatus()), verdict.text(), error);
  }

  Flux<Object> all(ArrowStream in) {
    if (element.toClass() == ArrowStream.class) {
      return Flux.error(new IllegalStateException("a body is one ArrowStream, not a Flux of them"));
    }
    ResolvableType items = BodyType.itemsOf(element);
    if (items != null) {
      return gather(in).map(list -> asDeclared(list, items.toClass())).flux();
    }
    return type instanceof BodyType.Mapped mapped && !isBlank(in)
        ? Views.readEach(mapped.rows(), in, allowance(bytes -> {}))
        : batchesOrNothing(in);
  }

  private Flux<Object> one(ArrowStream in) {
    return all(in)
        .index(
            (index, value) -> {
              if (index > 0) {
                throw ArrowException.Kind.MISMATCH.because(
                    "expected one value, found more; read a Flux or a List");
              }
              return value;
            });
  }

  /** The one value of a body. An ArrowStream is given as soon as its schema has come. */
  Mono<Object> single(
      Function<Function<ArrowStream, Flux<Object>>, Flux<Object>> decode,
      UnaryOperator<Throwable> asStatus) {
    return element.toClass() == ArrowStream.class
        ? DetachedStream.of(decode, requestEnd, asStatus).cast(Object.class)
        : decode.apply(this::one).singleOrEmpty();
  }

  /**
   * Whether the stream has no columns, which is how an empty collection of unknown type is sent.
   */
  private static boolean isBlank(ArrowStream in) {
    return in.schema().fields().isEmpty();
  }

  private Flux<Object> batchesOrNothing(ArrowStream in) {
    return type instanceof BodyType.Mapped mapped
        ? in.batches()
            .concatMap(
                batch ->
                    Views.readEach(
                        mapped.rows(),
                        ArrowStream.of(batch.schema(), Mono.just(batch)),
                        allowance(bytes -> {})),
                0)
        : Flux.from(in.batches());
  }

  private Mono<List<Object>> gather(ArrowStream in) {
    HeldBodies.Share share = held.open();
    requestEnd.subscribe(null, error -> share.close(), share::close);
    var total = new AtomicLong();
    Mono<List<Object>> all =
        type instanceof BodyType.Mapped mapped && !isBlank(in)
            ? Views.readAll(mapped.rows(), in, allowance(share::charge))
            : batchesOrNothing(
                    in.transform(each -> each.doOnNext(batch -> count(total, batch, share))))
                .map(item -> item instanceof RecordBatch batch ? Layouts.keepable(batch) : item)
                .collectList();
    return all.doOnError(error -> share.close())
        .onErrorMap(
            ArrowException.class,
            error ->
                error.getCause() instanceof TransportException overloaded ? overloaded : error);
  }

  private HeapAllowance allowance(LongConsumer budget) {
    return new HeapAllowance(limit.bytes(), limit.option(), budget);
  }

  private void count(AtomicLong total, RecordBatch batch, HeldBodies.Share share) {
    long bytes = BYTES_PER_BATCH + batch.byteSize();
    if (total.addAndGet(bytes) > limit.bytes()) {
      throw ArrowException.Kind.LIMIT_EXCEEDED.because(
          "a body that is read whole is limited to %d bytes; the option is %s",
          limit.bytes(), limit.option());
    }
    share.charge(bytes);
  }

  private Object asDeclared(List<Object> list, Class<?> item) {
    if (element.toClass().isArray()) {
      return list.toArray((Object[]) Array.newInstance(item, 0));
    }
    Class<?> declared = element.toClass() == Collection.class ? List.class : element.toClass();
    Collection<Object> collection = CollectionFactory.createCollection(declared, list.size());
    collection.addAll(list);
    return collection;
  }
}
