package io.arrowflux.text;

import io.arrowflux.compute.PlainTypes;
import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.value.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides how each column of a CSV file is read. */
final class CsvColumns {
  private static final Pattern TOTAL = Pattern.compile("(?i)(grand )?(totals?|sum):?");

  /**
   * One column of the file.
   *
   * @param field null if it is passed over
   * @param cell null if it is passed over or nested
   */
  record Column(String name, @Nullable Field field, @Nullable Cell cell) {
    boolean isInferred() {
      return cell != null && cell.inferred();
    }

    boolean isInferredText() {
      return cell != null && cell.inferred() && cell.type().equals(DataType.UTF8);
    }
  }

  private CsvColumns() {}

  static List<Column> of(CsvShape shape, Settings settings) {
    List<String> names = namesOf(shape, settings);
    settings.requireFewColumns(names.size());
    boolean quotesMeanText =
        shape.rows().stream()
            .anyMatch(
                row ->
                    IntStream.range(0, row.fields().size())
                        .anyMatch(i -> !row.quoted().get(i) && !row.stripped(i).isEmpty()));
    List<Inference.Seen> seen =
        IntStream.range(0, names.size())
            .mapToObj(i -> new Inference.Seen(textsOf(shape, i, quotesMeanText, settings)))
            .toList();
    List<Inference.Seen> telling =
        IntStream.range(0, names.size())
            .filter(i -> !isDeclaredText(settings.declared(names.get(i))))
            .mapToObj(seen::get)
            .toList();
    var inference = new Inference(telling, shape.separator(), settings);
    List<Column> columns = new ArrayList<>();
    for (String name : names) {
      try {
        columns.add(columnOf(name, seen.get(columns.size()), inference, settings));
      } catch (ArrowException e) {
        throw e.inField(name);
      }
    }
    requireNoStrayRow(shape, columns);
    return columns;
  }

  private static boolean isDeclaredText(@Nullable Field declared) {
    return declared != null && PlainTypes.of(declared.type()) instanceof DataType.Utf8;
  }

  private static Column columnOf(
      String name, Inference.Seen seen, Inference inference, Settings settings) {
    Field declared = settings.declared(name);
    if (settings.skips(name)) {
      return new Column(name, null, null);
    } else if (declared == null && settings.schema != null) {
      throw ArrowException.Kind.MISMATCH.because(
          "the schema has no such column; add it, or leave it out with withColumns");
    } else if (declared != null && JsonValue.isNested(PlainTypes.of(declared.type()))) {
      return new Column(name, declared, null);
    }
    Cell cell = inference.cellFor(seen, declared == null ? null : PlainTypes.of(declared.type()));
    return new Column(name, declared != null ? declared : Field.nullable(name, cell.type()), cell);
  }

  /**
   * The columns' names. A last column with neither a name nor a value comes from a trailing
   * separator, and is dropped.
   */
  private static List<String> namesOf(CsvShape shape, Settings settings) {
    CsvRow header = shape.header();
    if (header == null && settings.schema != null) {
      return settings.schema.fields().stream().map(Field::name).toList();
    } else if (header == null) {
      return IntStream.rangeClosed(
              1, shape.rows().isEmpty() ? 0 : shape.rows().get(0).fields().size())
          .mapToObj(number -> "column" + number)
          .toList();
    }
    int used =
        Math.max(
            header.quoted().length(),
            Stream.concat(Stream.of(header), shape.rows().stream())
                .mapToInt(CsvRow::usedWidth)
                .max()
                .orElseThrow());
    return IntStream.range(0, Math.min(used, header.fields().size()))
        .mapToObj(
            i ->
                header.quoted().get(i)
                    ? header.fields().get(i)
                    : header.stripped(i).isEmpty() ? "column" + (i + 1) : header.stripped(i))
        .map(name -> spelledAsDeclared(name, settings))
        .toList();
  }

  /**
   * The declared name that differs from this one only in letter case or spaces, if there is one.
   */
  private static String spelledAsDeclared(String name, Settings settings) {
    if (settings.schema == null || settings.schema.contains(name)) {
      return name;
    }
    List<String> alike =
        settings.schema.fields().stream()
            .map(Field::name)
            .filter(name.strip()::equalsIgnoreCase)
            .toList();
    return alike.size() == 1 ? alike.get(0) : name;
  }

  /**
   * The sample's texts in one column. If the file leaves some values unquoted, a value with
   * needless quotes is text whatever it looks like, so it keeps its quotes here.
   */
  private static List<String> textsOf(
      CsvShape shape, int column, boolean quotesMeanText, Settings settings) {
    List<String> texts = new ArrayList<>();
    for (CsvRow row : shape.rows()) {
      String text = row.stripped(column);
      boolean quoted = row.quoted().get(column);
      if (!text.isEmpty() && (quoted || !settings.nulls.contains(text))) {
        texts.add(
            quoted && quotesMeanText && text.indexOf(shape.separator()) < 0
                ? '"' + text + '"'
                : text);
      }
    }
    return texts;
  }

  /**
   * Refuses a row of units or of totals, which would be read as data and turn typed columns into
   * text.
   */
  private static void requireNoStrayRow(CsvShape shape, List<Column> columns) {
    List<CsvRow> rows = shape.rows();
    if (rows.size() < 3) {
      return;
    }
    CsvRow last = rows.get(rows.size() - 1);
    List<CsvRow> afterFirst = rows.subList(1, rows.size());
    if (shape.header() != null
        && rows.get(0).isAllText()
        && spoiled(rows.get(0), afterFirst, columns) > 1) {
      throw new LineFault(
          ArrowException.Kind.MISMATCH,
          rows.get(0).line(),
          "there is text above columns of numbers or dates, as in a row of units. Remove the row, name words for null with withNulls, or keep it with withType");
    } else if (shape.whole()
        && TOTAL.matcher(last.stripped(0)).matches()
        && columns.get(0).isInferred()) {
      throw new LineFault(
          ArrowException.Kind.MISMATCH,
          last.line(),
          "the last row looks like a row of totals. Remove it, or keep it by giving the first column a type with withType");
    }
  }

  /** How many inferred columns are text only because of one row. */
  private static long spoiled(CsvRow row, List<CsvRow> others, List<Column> columns) {
    return IntStream.range(0, columns.size())
        .filter(
            i ->
                columns.get(i).isInferredText()
                    && !row.stripped(i).isEmpty()
                    && !row.quoted().get(i))
        .filter(i -> CsvRow.kindOf(others, i) != Kind.TEXT)
        .count();
  }
}
