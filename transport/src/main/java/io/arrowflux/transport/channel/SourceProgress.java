package io.arrowflux.transport.channel;

import reactor.core.publisher.Flux;

/** How far a stream's source has come, which a {@link ChunkWriter} cannot tell from its bytes. */
public final class SourceProgress {
  private volatile boolean anyBatch;
  private volatile boolean allBatches;

  public <T> Flux<T> watch(Flux<T> batches) {
    return batches.doOnNext(batch -> anyBatch = true).doOnComplete(() -> allBatches = true);
  }

  boolean hasAnyBatch() {
    return anyBatch;
  }

  boolean hasAllBatches() {
    return allBatches;
  }
}
