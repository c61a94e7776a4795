package io.arrowflux.recording;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The right to append to a folder. The operating system takes it back when its process dies. */
final class WriterLock implements Closeable {
  /** Another writer has the folder. */
  static final class Taken extends IllegalStateException {
    private static final long serialVersionUID = 1;

    /** How long it is worth trying again. */
    final Duration patience;

    Taken(Folder folder, Duration patience) {
      super("another writer is recording to " + folder.path());
      this.patience = patience;
    }
  }

  /** A writer's cancel may still be on its way, from another thread. */
  private static final Duration TIME_FOR_A_CANCEL = Duration.ofSeconds(2);

  /** A cancelled writer finishes its file, which takes as long as the disk needs. */
  private static final Duration TIME_TO_FINISH = Duration.ofMinutes(5);

  /**
   * Closing any channel on the lock's file would release this process's lock, so only one is
   * opened.
   */
  private static final Map<Path, WriterLock> HELD_HERE = new ConcurrentHashMap<>();

  private final Path folder;
  private final BooleanSupplier cancelled;
  private @Nullable FileChannel file;

  private WriterLock(Path folder, BooleanSupplier cancelled) {
    this.folder = folder;
    this.cancelled = cancelled;
  }

  /** {@code cancelled} tells the next writer whether this one is worth waiting for. */
  static WriterLock take(Folder folder, BooleanSupplier cancelled) throws IOException {
    var lock = new WriterLock(folder.path().toRealPath(), cancelled);
    WriterLock other = HELD_HERE.putIfAbsent(lock.folder, lock);
    if (other != null) {
      throw new Taken(folder, other.cancelled.getAsBoolean() ? TIME_TO_FINISH : TIME_FOR_A_CANCEL);
    }
    try {
      lock.file = FileChannel.open(folder.lockFile(), CREATE, WRITE);
      if (lock.file.tryLock() == null) {
        throw new Taken(folder, Duration.ZERO);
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
    }
  }
}
