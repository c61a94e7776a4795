package io.arrowflux.recording;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Queue;

/** Deletes a recording's files from the oldest on, so that the remaining files have no gap. */
final class Retention {
  private record Finished(Path path, long bytes, Instant time) {}

  private final Rolling limits;
  private final Queue<Finished> files = new ArrayDeque<>();
  private long bytes;

  Retention(Rolling limits) {
    this.limits = limits;
  }

  void add(Path file) throws IOException {
    if (limits.keptBytes() < Long.MAX_VALUE
        || !limits.keptTime().equals(Rolling.DEFAULT.keptTime())) {
      var finished =
          new Finished(file, Files.size(file), Files.getLastModifiedTime(file).toInstant());
      files.add(finished);
      bytes += finished.bytes;
    }
  }

  void apply() throws IOException {
    while (!files.isEmpty()
        && (bytes > limits.keptBytes()
            || Duration.between(files.element().time, Instant.now()).compareTo(limits.keptTime())
                > 0)) {
      Files.deleteIfExists(files.element().path);
      bytes -= files.remove().bytes;
    }
  }
}
