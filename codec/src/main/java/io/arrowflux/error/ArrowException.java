package io.arrowflux.error;

import io.arrowflux.error.internal.Printable;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Data that cannot be read or written: what kind of fault it is, and where.
 *
 * <p>The message is one line that is safe to log: control characters from the input are escaped,
 * and very long text is shortened.
 */
public final class ArrowException extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int UNKNOWN = -1;
  private static final int LONGEST_NAME_SHOWN = 200;
  private static final int LONGEST_PATH_SHOWN = 1000;
  private static final int LONGEST_DETAIL_SHOWN = 4000;

  /** What went wrong, for callers that react to it, such as with an HTTP status. */
  public enum Kind {
    /** The input is something else: text, gzip, Parquet, or nothing at all. */
    NOT_ARROW("not Arrow"),
    /** The input ended before its last message did. */
    TRUNCATED("truncated"),
    /** The input breaks a rule of the format. */
    MALFORMED("malformed"),
    /** The input may be valid, but this library cannot handle it. */
    UNSUPPORTED("unsupported"),
    /** The data is larger than a configured limit, or than its type can hold. */
    LIMIT_EXCEEDED("limit exceeded"),
    /** The data is sound, but not what was asked for: another schema, column or type. */
    MISMATCH("mismatch"),
    /** The rows at a position that was asked for have changed, or are no longer kept. */
    GONE("gone");

    private final String label;

    Kind(String label) {
      this.label = label;
    }

    /** An exception of this kind, with a detail in the manner of {@link String#format}. */
    @SuppressWarnings("AnnotateFormatMethod") // the annotation would be a further dependency
    public ArrowException because(String format, Object... arguments) {
      return new ArrowException(this, String.format(Locale.ROOT, format, arguments));
    }
  }

  /** The kind of fault. */
  private final Kind kind;

  /** What was expected and what was found. */
  private final String detail;

  /** Where the message starts in the input. */
  private final long byteOffset;

  /** How many messages came before it. */
  private final long messageIndex;

  /** Field names, outermost first. */
  private final String[] fieldPath;

  /** A fault that has no location yet. */
  public ArrowException(Kind kind, String detail) {
    this(kind, detail, null);
  }

  /** A fault that has no location yet, and that another exception revealed. */
  public ArrowException(Kind kind, String detail, @Nullable Throwable cause) {
    this(kind, detail, cause, UNKNOWN, UNKNOWN, new String[0]);
  }

  private ArrowException(
      Kind kind,
      String detail,
      @Nullable Throwable cause,
      long byteOffset,
      long messageIndex,
      String[] fieldPath) {
    super(null, cause);
    this.kind = kind;
    this.detail = detail;
    this.byteOffset = byteOffset;
    this.messageIndex = messageIndex;
    this.fieldPath = fieldPath;
  }

  /** The kind of fault. */
  public Kind kind() {
    return kind;
  }

  /** Where in the input the faulty message starts. */
  public OptionalLong byteOffset() {
    return byteOffset == UNKNOWN ? OptionalLong.empty() : OptionalLong.of(byteOffset);
  }

  /** How many messages came before the faulty one. The schema is message 0. */
  public OptionalLong messageIndex() {
    return messageIndex == UNKNOWN ? OptionalLong.empty() : OptionalLong.of(messageIndex);
  }

  /** The names that lead to the faulty field, outermost first; empty if no field is at fault. */
  public List<String> fieldPath() {
    return List.of(fieldPath);
  }

  /** This fault, located inside the field with the given name. */
  public ArrowException inField(String name) {
    String[] path = Stream.concat(Stream.of(name), Stream.of(fieldPath)).toArray(String[]::new);
    return located(byteOffset, messageIndex, path);
  }

  /** This fault, located in a message, unless it already is. */
  public ArrowException inMessage(long index, long offset) {
    return byteOffset == UNKNOWN ? located(offset, index, fieldPath) : this;
  }

  private ArrowException located(long offset, long index, String[] path) {
    var located = new ArrowException(kind, detail, getCause(), offset, index, path);
    located.setStackTrace(getStackTrace());
    return located;
  }

  @Override
  public String getMessage() {
    var where = new StringJoiner(", ", " (", ")").setEmptyValue("");
    if (fieldPath.length > 0) {
      String path =
          Stream.of(fieldPath)
              .map(name -> shortened(name, LONGEST_NAME_SHOWN))
              .collect(Collectors.joining("."));
      where.add("field \"" + shortened(path, LONGEST_PATH_SHOWN) + "\"");
    }
    if (byteOffset != UNKNOWN) {
      where.add("message " + messageIndex + " at byte " + byteOffset);
    }
    return Printable.of(kind.label + ": " + shortened(detail, LONGEST_DETAIL_SHOWN) + where);
  }

  /**
   * Cuts out the middle of a long text. The end is kept, because it has the advice or the innermost
   * field.
   */
  private static String shortened(String text, int longest) {
    return text.length() <= longest
        ? text
        : text.substring(0, longest / 2) + "..." + text.substring(text.length() - longest / 2);
  }
}
