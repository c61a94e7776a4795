package io.arrowflux.transport.spring;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.rows.Rows;
import io.arrowflux.rows.Views;
import io.arrowflux.transport.Peer;
import io.arrowflux.transport.guard.Guards;
import io.arrowflux.transport.guard.Verdict;
import java.lang.reflect.Array;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.core.CollectionFactory;
import org.springframework.core.ResolvableType;
import org.springframework.http.HttpStatusCode;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Turns a stream into the elements that Spring asks for.
 *
 * @param limit on the decoded bytes of a collection, which is held whole
 */
record BodyDecoder(ResolvableType element, BodyType type, Limit limit) {
  /** A number of bytes, the heap that they may take as objects, and the setting behind them. */
  record Limit(long bytes, long heapBytes, String option) {}

  /** About what a batch's objects take, so that empty ones count too. */
  private static final int BYTES_PER_BATCH = 64;

  /** Reports a request's failure, and gives it its status. */
  static ResponseStatusException refusal(Guards guards, Peer peer, Throwable error) {
    guards.report(peer, error);
    Verdict verdict = Verdict.onInput(error);
    return new ResponseStatusException(
        HttpStatusCode.valueOf(verdict.httpStatus()), verdict.text(), error);
  }

  Flux<Object> all(ArrowStream in) {
    ResolvableType items = BodyType.itemsOf(element);
    if (items != null) {
      return gather(in).map(list -> asDeclared(list, items.toClass())).flux();
    }
    return type instanceof BodyType.Mapped mapped && !isBlank(in)
        ? mapped.rows().fromStream(in)
        : batchesOrNothing(in);
  }

  Flux<Object> one(ArrowStream in) {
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

  /** What is sent for no values at all when their type is not known. */
  private static boolean isBlank(ArrowStream in) {
    return in.schema().fields().isEmpty();
  }

  private Flux<Object> batchesOrNothing(ArrowStream in) {
    return type instanceof BodyType.Mapped mapped
        ? in.batches().transform(mapped.rows().fromBatches())
        : Flux.from(in.batches());
  }

  private Mono<List<Object>> gather(ArrowStream in) {
    var total = new AtomicLong();
    ArrowStream bounded = in.transform(all -> all.doOnNext(batch -> count(total, batch)));
    if (type instanceof BodyType.Mapped mapped && !isBlank(in)) {
      Rows<Object> rows = mapped.rows();
      return Views.readAll(rows, bounded, limit.heapBytes());
    }
    return batchesOrNothing(bounded).collectList();
  }

  private void count(AtomicLong total, RecordBatch batch) {
    if (total.addAndGet(BYTES_PER_BATCH + batch.byteSize()) > limit.bytes()) {
      throw ArrowException.Kind.LIMIT_EXCEEDED.because(
          "a body that is read whole is limited to %d bytes; the option is %s",
          limit.bytes(), limit.option());
    }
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
