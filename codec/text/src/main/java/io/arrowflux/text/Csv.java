package io.arrowflux.text;

import io.arrowflux.schema.Schema;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Comma-separated values, as programs and spreadsheets save them.
 *
 * <pre>{@code
 * Csv.defaults().read(source, in -> ArrowFlux.write(target, in));
 * }</pre>
 *
 * <p>The separator, the decimal mark and the header's line are found from the start of the input.
 * Where that is ambiguous, the error names the option to set. An empty field is a null, and {@code
 * ""} is an empty text. Nested values are JSON, and bytes are Base64.
 */
public final class Csv extends TextFormat<Csv> {
  private static final Csv DEFAULTS = new Csv(new Settings());

  private Csv(Settings settings) {
    super(settings);
  }

  /**
   * Detects the layout when reading. Writes UTF-8 with commas, a header, and quotes around all
   * text.
   */
  public static Csv defaults() {
    return DEFAULTS;
  }

  /** The character between fields. By default, reading detects a comma, semicolon, tab or bar. */
  public Csv withSeparator(char separator) {
    if (separator > '~' || separator == '"' || separator == '\n' || separator == '\r') {
      throw new IllegalArgumentException(
          "a separator is an ASCII character other than a quote or a line end");
    }
    return with(copy -> copy.separator = separator);
  }

  /**
   * A point or a comma, for reading and writing. In reading, the other of the two may be a
   * thousands separator.
   */
  public Csv withDecimalMark(char mark) {
    if (mark != '.' && mark != ',') {
      throw new IllegalArgumentException("a decimal mark is a point or a comma");
    }
    return with(copy -> copy.decimalMark = mark);
  }

  /**
   * Whether the first row names the columns. Without one, they are those of the schema, or column1,
   * column2 and so on.
   */
  public Csv withHeader(boolean header) {
    return with(copy -> copy.header = header);
  }

  /**
   * How many lines to skip above the table. By default, a title and notes are detected and skipped.
   */
  public Csv withSkippedLines(int lines) {
    if (lines < 0) {
      throw new IllegalArgumentException("cannot skip " + lines + " lines");
    }
    return with(copy -> copy.skippedLines = lines);
  }

  /**
   * Words such as NA that mean null where they stand without quotes. By default only an empty field
   * does.
   */
  public Csv withNulls(String... words) {
    return with(copy -> copy.nulls = Set.copyOf(List.of(words)));
  }

  /**
   * Whether a row with no value at all is kept, as a row of nulls. By default it is kept if there
   * is no header, or if the header is all in quotes, as this library and pyarrow write it.
   */
  public Csv withEmptyRowsKept(boolean kept) {
    return with(copy -> copy.keepsEmptyRows = kept);
  }

  /**
   * Whether to write an apostrophe before a text that a spreadsheet would run as a formula.
   * Default: true.
   */
  public Csv withFormulasEscaped(boolean escaped) {
    return with(copy -> copy.escapesFormulas = escaped);
  }

  @Override
  public String ending() {
    return Character.valueOf('\t').equals(settings.separator) ? "tsv" : "csv";
  }

  @Override
  Csv copy(Settings changed) {
    return new Csv(changed);
  }

  @Override
  @Nullable Parser parserFor(InputStart sample) {
    CsvShape shape = CsvShape.of(sample, settings);
    return shape == null ? null : new CsvParser(shape, CsvColumns.of(shape, settings), settings);
  }

  @Override
  Printer printerFor(Schema schema) {
    return new CsvPrinter(schema, settings);
  }
}
