package io.arrowflux.text;

import io.arrowflux.error.ArrowException;
import io.arrowflux.value.Kind;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How a CSV file is laid out, as its sample shows it.
 *
 * @param header null if the file has none
 * @param rows the sample's rows below the header, without blank ones
 * @param headerBytes how many bytes come before those rows
 * @param whole whether the sample is the whole file
 */
record CsvShape(
    char separator, @Nullable CsvRow header, List<CsvRow> rows, int headerBytes, boolean whole) {
  private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');

  /** Excel's way to name the separator. */
  private static final Pattern SEPARATOR_LINE =
      Pattern.compile("\"?sep=([\\t -~&&[^\"]])\"?[\\r\\n]");

  private static final int MOST_TITLE_ROWS = 30;
  private static final int ROWS_TO_JUDGE_BY = 200;
  private static final int BYTES_TO_JUDGE_BY = 64 << 10;

  /** How well a separator explains the rows. */
  private record Fit(char separator, int titleRows, int width, double evenShare) {
    static final Comparator<Fit> ORDER =
        Comparator.comparingDouble(Fit::evenShare)
            .thenComparingInt(fit -> -fit.titleRows)
            .thenComparingInt(Fit::width);
  }

  /** Detects the layout. Null if the sample is too short for that. */
  static @Nullable CsvShape of(InputStart sample, Settings settings) {
    Matcher named =
        SEPARATOR_LINE.matcher(
            new String(
                sample.bytes(),
                0,
                Math.min(16, sample.bytes().length),
                StandardCharsets.ISO_8859_1));
    boolean isNamed = named.lookingAt();
    long firstLine = 1L + Objects.requireNonNullElse(settings.skippedLines, isNamed ? 1 : 0);
    int from = sample.startOfLine(firstLine);
    char separator =
        settings.separator != null
            ? settings.separator
            : isNamed ? named.group(1).charAt(0) : separatorOf(sample, from, settings);
    List<CsvRow> all =
        CsvRow.allIn(sample, from, firstLine, Integer.MAX_VALUE, separator, settings);
    List<CsvRow> rows = filled(all);
    rows.stream().findFirst().ifPresent(first -> settings.requireFewColumns(first.fields().size()));
    boolean hasHeader = !Boolean.FALSE.equals(settings.header) && !rows.isEmpty();
    int at = hasHeader ? titleRows(rows, settings) : -1;
    if (!sample.whole() && rows.size() <= at + 1) {
      return null;
    } else if (rows.isEmpty() && !Boolean.FALSE.equals(settings.header)) {
      throw ArrowException.Kind.TRUNCATED.because(
          "the input has no header, or a quote in it is not closed");
    } else if (!hasHeader) {
      return new CsvShape(separator, null, rows, from, sample.whole());
    }
    requireClearTitle(rows, at);
    CsvRow header = rows.get(at);
    List<CsvRow> below = rows.subList(at + 1, rows.size());
    if (settings.header == null) {
      requireNoData(header, below);
    }
    int next = all.indexOf(header) + 1;

    return new CsvShape(
        separator,
        header,
        below,
        sample.startOfLine(next < all.size() ? all.get(next).line() : header.lastLine() + 1),
        sample.whole());
  }

  private static char separatorOf(InputStart sample, int from, Settings settings) {
    List<Fit> fits =
        SEPARATORS.stream()
            .map(each -> fitOf(each, sample, from, settings))
            .filter(fit -> fit.width > 1)
            .sorted(Fit.ORDER.reversed())
            .toList();
    if (fits.size() > 1 && Fit.ORDER.compare(fits.get(0), fits.get(1)) == 0) {
      throw ArrowException.Kind.MISMATCH.because(
          "the separator may be '%s' or '%s'; set withSeparator",
          fits.get(0).separator, fits.get(1).separator);
    } else if (!fits.isEmpty()) {
      return fits.get(0).separator;
    }
    // The file has one column. If it holds numbers with commas, choose a separator that does not
    // split them.
    return isOneColumnOfNumbers(sample, from, ';', settings) ? ';' : ',';
  }

  private static boolean isOneColumnOfNumbers(
      InputStart sample, int from, char separator, Settings settings) {
    List<CsvRow> rows = judged(sample, from, separator, settings);
    return rows.size() > 1
        && CsvRow.kindOf(rows.subList(1, rows.size()), 0) == Kind.NUMBER
        && rows.stream().anyMatch(row -> row.stripped(0).contains(","));
  }

  private static Fit fitOf(char separator, InputStart sample, int from, Settings settings) {
    List<CsvRow> rows = judged(sample, from, separator, settings);
    if (rows.isEmpty()) {
      return new Fit(separator, 0, 0, 0);
    }
    int titleRows = Boolean.FALSE.equals(settings.header) ? 0 : titleRows(rows, settings);
    CsvRow first = rows.get(titleRows);
    int width = first.fields().size();
    double evenShare =
        rows.stream()
            .skip(titleRows)
            .mapToInt(
                row -> row.usedWidth() <= width && row.fields().size() >= first.usedWidth() ? 1 : 0)
            .average()
            .orElseThrow();
    return new Fit(separator, titleRows, width, evenShare);
  }

  private static List<CsvRow> judged(
      InputStart sample, int from, char separator, Settings settings) {
    try {
      List<CsvRow> rows =
          filled(CsvRow.allIn(sample, from, 1, BYTES_TO_JUDGE_BY, separator, settings));
      return rows.size() > 1
          ? rows
          : filled(CsvRow.allIn(sample, from, 1, Integer.MAX_VALUE, separator, settings));
    } catch (LineFault otherSeparator) {
      return List.of();
    }
  }

  /**
   * How many rows stand above the header. A later row is the header only if it is all text, fills
   * the table's width, and stands out: by a blank line above it, or by typed values below it.
   */
  private static int titleRows(List<CsvRow> all, Settings settings) {
    List<CsvRow> rows = all.subList(0, Math.min(all.size(), ROWS_TO_JUDGE_BY));
    Map<Integer, Long> widths =
        rows.stream()
            .collect(Collectors.groupingBy(row -> row.fields().size(), Collectors.counting()));
    int usual =
        Collections.max(
                widths.entrySet(),
                Map.Entry.<Integer, Long>comparingByValue()
                    .thenComparing(Map.Entry.comparingByKey()))
            .getKey();
    int used =
        rows.stream()
            .filter(row -> row.fields().size() == usual)
            .mapToInt(CsvRow::usedWidth)
            .max()
            .orElseThrow();
    CsvRow first = rows.get(0);
    boolean fullRowAbove = first.usedWidth() >= used;
    if ((fullRowAbove && first.isAllQuoted()) || settings.namesColumns(first.fields())) {
      return 0;
    }
    for (int at = 1;
        settings.skippedLines == null && at < Math.min(rows.size(), MOST_TITLE_ROWS);
        at++) {
      CsvRow row = rows.get(at);
      if (row.usedWidth() >= used) {
        boolean apart = row.line() > rows.get(at - 1).lastLine() + 1;
        if (row.isAllText()
            && (fullRowAbove
                ? apart && used <= 2 && isTypedBelow(rows, at) && !rows.get(at - 1).isAllText()
                : (apart && used > 1)
                    || isTypedBelow(rows, at)
                    || (used > 2 && rows.get(0).usedWidth() == 1))) {
          return at;
        }
        fullRowAbove = true;
      }
    }
    return 0;
  }

  /** Refuses to skip the rows above the header if the first of them could be the header itself. */
  private static void requireClearTitle(List<CsvRow> all, int at) {
    List<CsvRow> rows = all.subList(0, Math.min(all.size(), ROWS_TO_JUDGE_BY));
    CsvRow first = rows.get(0);
    CsvRow header = rows.get(at);
    boolean apart = at > 0 && header.line() > rows.get(at - 1).lastLine() + 1;
    boolean mayBeHeader =
        at > 0 && first.isAllText() && first.fields().size() == header.fields().size();
    if (mayBeHeader
        && (first.usedWidth() >= header.usedWidth()
            || (!apart
                && (!isTypedBelow(rows, at) || 2 * first.usedWidth() > header.usedWidth())))) {
      throw new LineFault(
          ArrowException.Kind.MISMATCH,
          first.line(),
          "either this or line %d may be the header; say how many lines stand above it with withSkippedLines"
              .formatted(header.line()));
    }
  }

  private static boolean isTypedBelow(List<CsvRow> rows, int at) {
    return IntStream.range(0, rows.get(at).fields().size())
        .anyMatch(
            column ->
                !rows.get(at).stripped(column).isEmpty()
                    && CsvRow.kindOf(rows.subList(at + 1, rows.size()), column) != Kind.TEXT);
  }

  /**
   * Refuses a header that looks like a row of data. Years, and the 0, 1, 2 that pandas writes, are
   * accepted as column names.
   */
  private static void requireNoData(CsvRow header, List<CsvRow> below) {
    List<CsvRow> rows = below.subList(0, Math.min(below.size(), ROWS_TO_JUDGE_BY));
    List<String> typed =
        IntStream.range(0, header.usedWidth())
            .filter(column -> header.kindAt(column) != Kind.TEXT)
            .mapToObj(header::stripped)
            .toList();
    boolean areNames =
        header.isAllQuoted()
            || IntStream.range(0, typed.size())
                .allMatch(i -> typed.get(i).equals(Integer.toString(i)))
            || (typed.size() > 1 && typed.stream().allMatch(name -> name.matches("(19|20)\\d\\d")));
    if (!areNames
        && IntStream.range(0, header.usedWidth())
            .allMatch(column -> header.kindAt(column) == CsvRow.kindOf(rows, column))) {
      throw new LineFault(
          ArrowException.Kind.MISMATCH,
          header.line(),
          "the first row looks like data, and not like a header; say which it is with withHeader");
    }
  }

  private static List<CsvRow> filled(List<CsvRow> rows) {
    return rows.stream().filter(row -> !row.isBlank()).toList();
  }
}
