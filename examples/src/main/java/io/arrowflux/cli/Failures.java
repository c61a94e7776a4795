package io.arrowflux.cli;

import io.arrowflux.error.ArrowException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import reactor.core.Exceptions;
import reactor.core.publisher.Flux;

/** Puts exceptions into a user's words. */
final class Failures {
  private Failures() {}

  static String describe(Throwable error) {
    Throwable cause = unwrap(error);
    if (cause instanceof NoSuchFileException missing) {
      return missing.getFile() + ": no such file or directory";
    } else if (cause instanceof AccessDeniedException denied) {
      return denied.getFile() + ": permission denied";
    } else if (cause instanceof OutOfMemoryError) {
      return "out of memory; give java a larger -Xmx";
    }
    String message =
        Objects.requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
    return cause instanceof ArrowException ? FormatOptions.withFlags(message) : message;
  }

  /**
   * Waits for printing to end. A reader that has seen enough, such as {@code head}, ends it too.
   */
  static void awaitPrinting(Flux<?> printing) {
    printing.onErrorComplete(Failures::isClosedPipe).blockLast();
  }

  /** The JDK tells this only by a message in the user's language, so compare with a real one. */
  private static boolean isClosedPipe(Throwable error) {
    if (!(error instanceof UncheckedIOException)) {
      return false;
    }
    try {
      Pipe pipe = Pipe.open();
      pipe.source().close();
      try (Pipe.SinkChannel sink = pipe.sink()) {
        sink.write(ByteBuffer.allocate(1));
      }
      return false;
    } catch (IOException closed) {
      return describe(closed).equals(describe(error));
    }
  }

  private static Throwable unwrap(Throwable error) {
    Throwable thrown = Exceptions.unwrap(error);
    boolean isWrapper = thrown instanceof UncheckedIOException;
    return isWrapper ? Objects.requireNonNullElse(thrown.getCause(), thrown) : thrown;
  }
}
