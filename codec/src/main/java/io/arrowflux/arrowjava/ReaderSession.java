package io.arrowflux.arrowjava;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.core.publisher.SynchronousSink;
import reactor.core.scheduler.Schedulers;

/**
 * One subscription's reader. Every use of it holds the lock, so that a cancellation cannot free
 * memory while a batch is loading. Every failure is signalled, including an Error such as Arrow
 * Java's for a missing JVM flag, which Reactor would not pass to the subscriber.
 */
final class ReaderSession {
  private final Resources resources = new Resources();
  private final AtomicBoolean subscribed = new AtomicBoolean();
  private boolean closed;

  Mono<ArrowStream> open(ReaderOpener opener) {
    return Mono.<ArrowStream>create(sink -> open(opener, sink))
        .subscribeOn(Schedulers.boundedElastic());
  }

  Mono<Void> close() {
    return Mono.fromSupplier(this::closeNow)
        .subscribeOn(Schedulers.boundedElastic())
        .flatMap(Mono::error);
  }

  /** A failure to close must not hide the failure that led to it. */
  Mono<Void> closeAfter(Throwable failure) {
    return close()
        .onErrorComplete(
            also -> {
              if (!also.equals(failure)) {
                failure.addSuppressed(also);
              }
              return true;
            });
  }

  private void open(ReaderOpener opener, MonoSink<ArrowStream> sink) {
    ArrowStream stream;
    try {
      stream = openNow(opener);
    } catch (Throwable e) {
      sink.error(e);
      return;
    }
    sink.success(stream);
  }

  private synchronized ArrowStream openNow(ReaderOpener opener) throws Exception {
    requireOpen();
    ArrowReader reader = resources.add(Objects.requireNonNull(opener.open(resources), "reader"));
    var copier = new RootCopier(reader.getVectorSchemaRoot(), reader);
    Flux<RecordBatch> batches =
        Flux.<RecordBatch>generate(sink -> load(reader, copier, sink))
            .subscribeOn(Schedulers.boundedElastic());
    return ArrowStream.of(copier.schema(), Flux.defer(() -> once(batches)));
  }

  private Flux<RecordBatch> once(Flux<RecordBatch> batches) {
    return subscribed.getAndSet(true)
        ? Flux.error(new IllegalStateException("a reader's batches can be subscribed to once"))
        : batches;
  }

  private void load(ArrowReader reader, RootCopier copier, SynchronousSink<RecordBatch> sink) {
    RecordBatch batch;
    try {
      batch = loadNow(reader, copier);
    } catch (Throwable e) {
      sink.error(e);
      return;
    }
    if (batch == null) {
      sink.complete();
    } else {
      sink.next(batch);
    }
  }

  private synchronized @Nullable RecordBatch loadNow(ArrowReader reader, RootCopier copier)
      throws IOException {
    requireOpen();
    return reader.loadNextBatch() ? copier.copy(reader.getVectorSchemaRoot()) : null;
  }

  private synchronized @Nullable Throwable closeNow() {
    closed = true;
    return resources.closeAll();
  }

  private void requireOpen() {
    if (closed) {
      throw new IllegalStateException("the scope ended while its batches were still being read");
    }
  }
}
