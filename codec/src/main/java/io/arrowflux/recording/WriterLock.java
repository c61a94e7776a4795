package io.arrowflux.recording;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The right to append to a folder. The operating system takes it back when its process dies. */
final class WriterLock implements Closeable {
  /** A writer's cancel may still be on its way, from another thread. */
  private static final long SECONDS_FOR_A_CANCEL = 2;

  /** A cancelled writer finishes its file, which takes as long as the disk needs. */
  private static final long SECONDS_TO_FINISH = 300;

  /**
   * Closing any channel on the lock's file would release this process's lock, so only one is
   * opened.
   */
  private static final Map<Path, WriterLock> HELD_HERE = new ConcurrentHashMap<>();

  private final Path folder;
  private final BooleanSupplier cancelled;
  private final CountDownLatch released = new CountDownLatch(1);
  private @Nullable FileChannel file;

  private WriterLock(Path folder, BooleanSupplier cancelled) {
    this.folder = folder;
    this.cancelled = cancelled;
  }

  /** {@code cancelled} tells the next writer whether this one is worth waiting for. */
  static WriterLock take(Folder folder, BooleanSupplier cancelled)
      throws IOException, InterruptedException {
    var lock = new WriterLock(folder.path().toRealPath(), cancelled);
    for (WriterLock other; (other = HELD_HERE.putIfAbsent(lock.folder, lock)) != null; ) {
      if (!other.awaitRelease()) {
        throw taken(folder);
      }
    }
    try {
      lock.file = FileChannel.open(folder.lockFile(), CREATE, WRITE);
      if (lock.file.tryLock() == null) {
        throw taken(folder);
      }
      return lock;
    } catch (IOException | RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    try {
      if (file != null) {
        file.close();
      }
    } finally {
      HELD_HERE.remove(folder, this);
      released.countDown();
    }
  }

  private boolean awaitRelease() throws InterruptedException {
    return released.await(SECONDS_FOR_A_CANCEL, SECONDS)
        || (cancelled.getAsBoolean() && released.await(SECONDS_TO_FINISH, SECONDS));
  }

  private static IllegalStateException taken(Folder folder) {
    return new IllegalStateException("another writer is recording to " + folder.path());
  }
}
