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
import org.jspecify.annotations.Nullable;

/** The right to append to a folder. The operating system takes it back when its process dies. */
final class WriterLock implements Closeable {
  /**
   * How long to wait for the lock, since a writer that was just cancelled may still be finishing
   * its file.
   */
  private static final long SECONDS_OF_PATIENCE = 2;

  /**
   * Closing any channel on the lock's file would release this process's lock, so only one is
   * opened.
   */
  private static final Map<Path, CountDownLatch> HELD_HERE = new ConcurrentHashMap<>();

  private final Path folder;
  private final CountDownLatch released = new CountDownLatch(1);
  private @Nullable FileChannel file;

  private WriterLock(Path folder) {
    this.folder = folder;
  }

  static WriterLock take(Folder folder) throws IOException, InterruptedException {
    var lock = new WriterLock(folder.path().toRealPath());
    for (CountDownLatch other;
        (other = HELD_HERE.putIfAbsent(lock.folder, lock.released)) != null; ) {
      if (!other.await(SECONDS_OF_PATIENCE, SECONDS)) {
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
      HELD_HERE.remove(folder, released);
      released.countDown();
    }
  }

  private static IllegalStateException taken(Folder folder) {
    return new IllegalStateException("another writer is recording to " + folder.path());
  }
}
