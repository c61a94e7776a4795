package io.arrowflux;

import io.arrowflux.error.ArrowException;
import io.arrowflux.error.internal.Printable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A place in a stream: the stream's name, and how many of its rows come before. Store its {@link
 * #toString}, and get it back with {@link #parse}.
 *
 * @param stream up to 200 letters, digits and {@code _.-}. It changes whenever the rows do
 */
public record Position(String stream, long row) {
  private static final Pattern NAME = Pattern.compile("[\\w.-]{0,200}");
  private static final Pattern TEXT = Pattern.compile("(" + NAME + "):(\\d{1,18})");
  private static final String START_TEXT = "start";

  /** The earliest row that a stream still has, whatever its name. */
  public static final Position START = new Position("", 0);

  /** Refuses a name with other characters, and a negative row. */
  public Position {
    if (!NAME.matcher(stream).matches() || (stream.isEmpty() && row != 0)) {
      throw new IllegalArgumentException(
          "a stream's name has 1 to 200 letters, digits and _.- and \"%.200s\" has not"
              .formatted(Printable.of(stream)));
    } else if (row < 0) {
      throw new IllegalArgumentException("a position's row cannot be " + row);
    }
  }

  /**
   * Reads {@code name:row}, or {@code start}.
   *
   * @throws ArrowException if the text is neither
   */
  public static Position parse(String text) {
    Matcher parts = TEXT.matcher(text.strip());
    if (text.strip().equals(START_TEXT)) {
      return START;
    } else if (!parts.matches() || parts.group(1).isEmpty()) {
      throw ArrowException.Kind.MALFORMED.because(
          "expected a position as name:row or start, found \"%.250s\"", text);
    }
    return new Position(parts.group(1), Long.parseLong(parts.group(2)));
  }

  /** Whether this is {@link #START}. */
  public boolean isStart() {
    return stream.isEmpty();
  }

  /** The position that is {@code rows} rows later. */
  public Position plus(long rows) {
    return new Position(stream, Math.addExact(row, rows));
  }

  /**
   * Resolves this position against the named stream, which has the rows from {@code first} up to
   * {@code end}.
   *
   * @throws ArrowException of the kind GONE, if it is another stream's or lies outside those rows
   */
  public Position within(String name, long first, long end) {
    if (isStart()) {
      return new Position(name, first);
    } else if (!stream.equals(name)) {
      throw ArrowException.Kind.GONE.because(
          "the position %s belongs to other data than the stream %s has now", this, name);
    } else if (row < first) {
      throw ArrowException.Kind.GONE.because(
          "the position %s is no longer kept; the earliest is row %d", this, first);
    } else if (row > end) {
      throw ArrowException.Kind.GONE.because(
          "the position %s is past the stream's %d rows", this, end);
    }
    return this;
  }

  @Override
  public String toString() {
    return isStart() ? START_TEXT : stream + ":" + row;
  }
}
