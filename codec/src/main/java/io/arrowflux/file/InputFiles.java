package io.arrowflux.file;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import reactor.core.publisher.Operators;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;

/** Opens and closes the files that subscriptions read. */
public final class InputFiles {
  private InputFiles() {}

  /** Cancellation may come from an event loop, and closing a file waits for a read in progress. */
  public static void close(Closeable file) {
    var unused =
        Schedulers.boundedElastic()
            .schedule(
                () -> {
                  try {
                    file.close();
                  } catch (IOException e) {
                    Operators.onErrorDropped(e, Context.empty());
                  }
                });
  }

  /** Opens a file, a pipe or a device. */
  public static FileChannel open(Path path) throws IOException {
    return FileChannel.open(noFolder(path));
  }

  /**
   * Refuses a folder. A folder would open like a file, and reading would then fail without naming
   * its path.
   */
  public static Path noFolder(Path path) throws IOException {
    if (Files.isDirectory(path)) {
      throw new FileSystemException(path.toString(), null, "Is a directory");
    }
    return path;
  }
}
