package io.arrowflux.text;

import io.arrowflux.error.ArrowException;
import java.util.stream.Stream;

/**
 * A fault in a block of text, whose place in the input is known only once the blocks before it are
 * counted.
 */
final class LineFault extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final ArrowException.Kind kind;
  private final long line;
  private final String[] path;

  /**
   * The block's first line is 1. The path has the column's name, and then those of nested fields.
   */
  LineFault(ArrowException.Kind kind, long line, String detail, String... path) {
    super(detail, null, false, false);
    this.kind = kind;
    this.line = line;
    this.path = path;
  }

  LineFault inField(String name) {
    return new LineFault(
        kind,
        line,
        String.valueOf(getMessage()),
        Stream.concat(Stream.of(name), Stream.of(path)).toArray(String[]::new));
  }

  ArrowException after(long linesBefore) {
    ArrowException error =
        kind.because("in line %d, %s", linesBefore + line, String.valueOf(getMessage()));
    for (int i = path.length - 1; i >= 0; i--) {
      error = error.inField(path[i]);
    }
    return error;
  }
}
