package io.arrowflux;

import io.arrowflux.column.Layouts;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.flux.Stage;
import io.arrowflux.flux.StageOperator;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import reactor.core.Exceptions;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/**
 * Holds a file's batches, and its end, until a later look at the file shows that nobody has written
 * to it. Otherwise a file that is overwritten in place would give old rows and then new ones.
 */
final class UnchangedBatches implements Stage<RecordBatch, RecordBatch> {
  /** Small batches share one look. A paused reader holds this much, and one batch. */
  private static final long BYTES_PER_LOOK = 32 << 10;

  private final FileVersion version;
  private final Runnable wake;
  private final Queue<RecordBatch> held = new ArrayDeque<>();
  private long bytes;
  private @Nullable Look look;

  private UnchangedBatches(FileVersion version, Runnable wake) {
    this.version = version;
    this.wake = wake;
  }

  /** The batches, or GONE in place of any that may have been read after a change. */
  static Flux<RecordBatch> of(FileVersion version, Flux<RecordBatch> batches) {
    return version.regular()
        ? new StageOperator<RecordBatch, RecordBatch>(
                batches, wake -> new UnchangedBatches(version, wake))
            .onErrorMap(Exceptions::unwrap)
        : batches;
  }

  @Override
  public void accept(RecordBatch batch) {
    held.add(batch);
    bytes += batch.byteSize() + Layouts.objectBytes(batch);
    if (bytes >= BYTES_PER_LOOK) {
      startLook();
    }
  }

  /** A file that is being overwritten can seem to end early. */
  @Override
  public void finish() {
    startLook();
  }

  /** It can also seem damaged. */
  @Override
  public void fail() {
    startLook();
  }

  @Override
  public @Nullable RecordBatch poll(boolean wanted) {
    if (look == null || !look.done) {
      return null;
    } else if (look.failure != null) {
      throw Exceptions.propagate(look.failure);
    }
    RecordBatch batch = held.poll();
    if (batch == null) {
      look = null;
      bytes = 0;
    }
    return batch;
  }

  @Override
  public boolean isBusy() {
    return look != null;
  }

  @Override
  public boolean hasRoom(boolean wanted) {
    return wanted && look == null;
  }

  private void startLook() {
    look = new Look();
    if (Schedulers.isInNonBlockingThread()) {
      var unused = Schedulers.boundedElastic().schedule(look::run);
    } else {
      look.run();
    }
  }

  private final class Look {
    private @Nullable Exception failure;
    private volatile boolean done;

    void run() {
      try {
        version.requireCurrent();
      } catch (IOException | RuntimeException e) {
        failure = e;
      }
      done = true;
      wake.run();
    }
  }
}
