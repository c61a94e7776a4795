package io.arrowflux.cli;

import io.arrowflux.ArrowFlux;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Lets a source be read many times, by keeping a pipe's stream in a temporary file. */
final class Spool {
  private Spool() {}

  /** Blocks until a pipe has ended. The file goes when the process does. */
  static Location repeatable(Location source, StopSignal stop) throws IOException {
    if (!source.isReadOnce()) {
      return source;
    }
    Path file = Files.createTempFile("arrowflux-", ".arrows");
    file.toFile().deleteOnExit();
    source
        .read(Reading.DEFAULT, in -> stop.interrupting(in, rows -> ArrowFlux.write(file, rows)))
        .blockLast();
    return new PathLocation(file);
  }
}
