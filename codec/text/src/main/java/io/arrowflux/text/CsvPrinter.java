package io.arrowflux.text;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.compute.PlainTypes;
import io.arrowflux.layout.LayoutKind;
import io.arrowflux.schema.Schema;
import io.arrowflux.value.Kind;
import io.arrowflux.value.Texts;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Prints rows as CSV. All text stands in quotes, so that it differs from a null and from a number.
 */
final class CsvPrinter implements Printer {
  /**
   * Texts that start like a formula but need no escaping: a sign before a number or a phone number,
   * or an @ before plain words.
   */
  private static final Pattern HARMLESS =
      Pattern.compile("[-+][\\d\\s().,/-]*+(?:[eE][-+]?\\d+)?%?|@[\\p{L}\\p{N}\\s_.,:@'?-]*+");

  private final Schema schema;
  private final Settings settings;
  private final boolean[] quoted;

  CsvPrinter(Schema schema, Settings settings) {
    this.schema = schema;
    this.settings = settings;
    quoted = new boolean[schema.fields().size()];
    for (int i = 0; i < quoted.length; i++) {
      Kind kind = Kind.of(PlainTypes.of(schema.field(i).type()));
      quoted[i] = kind == Kind.TEXT || kind == Kind.BYTES || kind == Kind.OTHER;
    }
  }

  @Override
  public String header() {
    return Boolean.FALSE.equals(settings.header) || quoted.length == 0
        ? ""
        : printed(
            any -> true,
            csv ->
                csv.writeRecord(
                    schema.fields().stream().map(field -> escaped(field.name())).toList()));
  }

  @Override
  public String print(RecordBatch rows) {
    List<Column> columns = rows.columns();
    return printed(
        column -> quoted[column],
        csv -> {
          @Nullable String[] fields = new String[quoted.length];
          for (int row = 0; row < rows.rowCount(); row++) {
            for (int i = 0; i < fields.length; i++) {
              fields[i] = textOf(columns.get(i), row, i);
            }
            csv.writeRecord(fields);
          }
        });
  }

  private @Nullable String textOf(Column column, int row, int index) {
    if (column.isNull(row)) {
      return null;
    } else if (quoted[index] && JsonValue.isNested(LayoutKind.fullyDecoded(column.type()))) {
      return JsonPrinter.print(printer -> printer.writeValue(column, row));
    }
    Object value = Objects.requireNonNull(column.get(row));
    if (value instanceof String text) {
      return escaped(text);
    } else if (value instanceof byte[] bytes) {
      return Base64.getEncoder().encodeToString(bytes);
    }
    return value instanceof Number && settings.decimalMark != null
        ? Texts.print(value).replace('.', settings.decimalMark)
        : Texts.print(value);
  }

  private String escaped(String text) {
    String start = text.stripLeading();
    return settings.escapesFormulas
            && !start.isEmpty()
            && "=+-@".indexOf(start.charAt(0)) >= 0
            && !HARMLESS.matcher(start).matches()
        ? "'" + text
        : text;
  }

  private String printed(IntPredicate quotes, Consumer<CsvWriter> write) {
    var text = new StringWriter();
    QuoteStrategy strategy =
        new QuoteStrategy() {
          @Override
          public boolean quoteEmpty(int line, int column) {
            return true;
          }

          @Override
          public boolean quoteValue(int line, int column, String value) {
            return quotes.test(column);
          }
        };
    try (CsvWriter csv =
        CsvWriter.builder()
            .fieldSeparator(Objects.requireNonNullElse(settings.separator, ','))
            .commentCharacter('\uffff')
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(strategy)
            .build(text)) {
      write.accept(csv);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return text.toString();
  }
}
