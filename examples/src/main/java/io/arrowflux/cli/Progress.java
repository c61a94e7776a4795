package io.arrowflux.cli;

import io.arrowflux.column.RecordBatch;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/** A line on stderr that counts what has passed, shown only on a terminal. */
final class Progress implements AutoCloseable {
  private static final Duration REFRESH = Duration.ofMillis(250);

  private final Shell shell;
  private final AtomicLong rows = new AtomicLong();
  private final AtomicLong bytes = new AtomicLong();
  private final Disposable refreshing;
  private boolean shown;
  private boolean closed;

  Progress(Shell shell) {
    this.shell = shell;
    refreshing = Flux.interval(REFRESH, Schedulers.boundedElastic()).subscribe(tick -> show());
  }

  void add(RecordBatch batch) {
    if (shell.errIsTerminal()) {
      bytes.addAndGet(batch.byteSize());
      rows.addAndGet(batch.rowCount());
    }
  }

  @Override
  public synchronized void close() {
    refreshing.dispose();
    show();
    closed = true;
    if (shown) {
      shell.err().println();
    }
  }

  private synchronized void show() {
    if (!closed && rows.get() > 0) {
      shown = true;
      shell.err().printf(Locale.ROOT, "\r%,d rows, %,.1f MB", rows.get(), bytes.get() / 1e6);
    }
  }
}
