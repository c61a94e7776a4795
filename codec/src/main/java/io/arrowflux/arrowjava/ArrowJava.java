package io.arrowflux.arrowjava;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import java.util.Objects;
import java.util.function.Function;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Copies batches to and from Arrow Java, buffer by buffer. To use it, add {@code arrow-vector} and
 * one of Arrow's allocators, with the JVM flags that they need.
 *
 * <pre>{@code
 * Flux<RecordBatch> batches =
 *     ArrowJava.read(resources -> new ArrowStreamReader(in, resources.add(new RootAllocator())));
 * }</pre>
 *
 * <p>What you pass in stays yours, and a batch never refers to Arrow Java's memory. You close
 * {@link Vectors}; the bridge closes what a {@link ReaderOpener} opens.
 */
@SuppressWarnings("exports") // a transitive requirement would make every user's build need it
public final class ArrowJava {
  private ArrowJava() {}

  /**
   * Copies a root that has no dictionaries; see {@link #toBatch(VectorSchemaRoot,
   * DictionaryProvider)}.
   */
  public static RecordBatch toBatch(VectorSchemaRoot root) {
    return toBatch(root, new DictionaryProvider.MapDictionaryProvider());
  }

  /**
   * Copies a root's rows and the dictionaries that they use. Both may then be reused or closed.
   *
   * @throws ArrowException if a dictionary is missing, or the vectors break a rule of the format
   */
  public static RecordBatch toBatch(VectorSchemaRoot root, DictionaryProvider dictionaries) {
    return new RootCopier(root, dictionaries).copy(root);
  }

  /**
   * Copies a batch and its dictionaries into new vectors, which the caller closes.
   *
   * @throws ArrowException naming the field, if Arrow Java lacks its type
   */
  public static Vectors toVectors(RecordBatch batch, BufferAllocator allocator) {
    return Vectors.copyOf(batch, allocator);
  }

  /**
   * The batches of a reader, such as an ADBC or DuckDB result, loaded one at a time on demand. Each
   * subscription opens its own reader, and closes it on completion, error or cancellation. All of
   * that happens on {@code Schedulers.boundedElastic()}.
   */
  public static Flux<RecordBatch> read(ReaderOpener opener) {
    return read(opener, ArrowStream::batches);
  }

  /**
   * As {@link #read(ReaderOpener)}, but keeps the schema even if no batch follows. The scope may
   * subscribe to the batches once, and the reader is closed when its result ends.
   */
  public static <T> Flux<T> read(
      ReaderOpener opener, Function<ArrowStream, ? extends Publisher<T>> scope) {
    Objects.requireNonNull(opener, "opener");
    Objects.requireNonNull(scope, "scope");
    return Flux.usingWhen(
        Mono.fromSupplier(ReaderSession::new),
        session -> session.open(opener).flatMapMany(scope),
        ReaderSession::close,
        ReaderSession::closeAfter,
        ReaderSession::close);
  }
}
