package io.arrowflux.file;

import io.arrowflux.ipc.framing.FileMessages;
import io.arrowflux.ipc.framing.Message;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;
import reactor.core.Exceptions;
import reactor.core.scheduler.Schedulers;

/**
 * Reads a file's next few large bodies in parallel, since several threads fill fresh memory faster
 * than one.
 */
final class ReadAhead {
  /** Below this, a hand-over between threads costs more than it saves. */
  private static final long LEAST_BYTES = 128 << 10;

  private static final long MOST_BYTES = 8 << 20;
  private static final int MOST_BODIES = 4;

  private final FileMessages file;
  private final Queue<FutureTask<Message>> ahead = new ArrayDeque<>();

  ReadAhead(FileMessages file) {
    this.file = file;
  }

  /**
   * As {@link FileMessages#next}. It runs pending reads itself instead of waiting for them, so it
   * does not depend on a free thread.
   */
  @Nullable Message next() {
    while (ahead.size() < MOST_BODIES
        && file.nextBodyLength() >= LEAST_BYTES
        && file.nextBodyLength() <= MOST_BYTES) {
      var body = new FutureTask<>(file.nextBlock()::get);
      ahead.add(body);
      Schedulers.boundedElastic().schedule(body);
    }
    FutureTask<Message> first = ahead.peek();
    if (first == null) {
      return file.next();
    }
    for (Iterator<FutureTask<Message>> bodies = ahead.iterator();
        bodies.hasNext() && !first.isDone(); ) {
      bodies.next().run();
    }
    try {
      return ahead.remove().get();
    } catch (ExecutionException e) {
      throw Exceptions.propagate(Objects.requireNonNull(e.getCause()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UncheckedIOException(new ClosedByInterruptException());
    }
  }
}
