package io.arrowflux.text;

import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.TimeUnit;
import io.arrowflux.value.DateSpellings;
import io.arrowflux.value.Floats;
import io.arrowflux.value.Kind;
import io.arrowflux.value.Misfit;
import io.arrowflux.value.Numbers;
import io.arrowflux.value.Numeral;
import io.arrowflux.value.Texts;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses how to read columns, from the texts that the sample has in them. A type is chosen only if
 * every text keeps its value in it. The columns of one input share their decimal mark and their
 * order of day and month, so one column can decide them for another that is ambiguous.
 */
final class Inference {
  private static final int MOST_DIGITS = 38;
  private static final int SAFE_DOUBLE_DIGITS = 15;
  private static final Pattern NOT_FINITE = Pattern.compile("(?i)[-+]?(nan|inf|infinity)");
  private static final Pattern TIME =
      Pattern.compile("([01]?\\d|2[0-3]):[0-5]\\d:[0-5]\\d(\\.\\d{1,9})?");
  private static final Pattern FINER_THAN_MICROS = Pattern.compile(":\\d\\d[.,]\\d{7}");

  private static final Pattern ADDRESS = Pattern.compile("\\d{1,3}(\\.\\d{1,3}){3}");
  private static final Pattern WHOLE_NUMBERS = Pattern.compile("\\d+(,(0|[1-9]\\d*))?");

  /** What the texts of a column could be. */
  static final class Seen {
    private final List<String> all;
    private final @Nullable List<Numeral> byPoint;
    private final @Nullable List<Numeral> byComma;
    private final @Nullable List<TemporalAccessor> byDay;
    private final @Nullable List<TemporalAccessor> byMonth;
    private final @Nullable String openDate;

    /** The texts are stripped, and none is empty. */
    Seen(List<String> all) {
      this.all = all;
      byPoint = numerals(all, '.');
      if (byPoint != null
          && byPoint.stream().noneMatch(each -> each.fractional() || each.grouped())) {
        byComma = byPoint; // plain whole numbers read the same with either mark
      } else {
        byComma = all.stream().allMatch(ADDRESS.asMatchPredicate()) ? null : numerals(all, ',');
      }
      byDay = parsed(all, text -> DateSpellings.parse(text, true));
      boolean mayBeDates =
          byDay != null || (!all.isEmpty() && DateSpellings.parse(all.get(0), false) != null);
      boolean open = mayBeDates && all.stream().anyMatch(DateSpellings::hasOpenOrder);
      byMonth = open ? parsed(all, text -> DateSpellings.parse(text, false)) : byDay;
      openDate =
          open && (byDay != null || byMonth != null)
              ? all.stream().filter(DateSpellings::hasOpenOrder).findFirst().orElseThrow()
              : null;
    }

    /** What kind of values they are, as far as it is needed to tell a header from data. */
    Kind kind() {
      return byPoint != null || byComma != null
          ? Kind.NUMBER
          : byDay != null || byMonth != null
              ? Kind.DATE
              : areBooleans(all) ? Kind.BOOLEAN : Kind.TEXT;
    }

    /** Whether there are dates written with points, which always have the day before the month. */
    private boolean hasDottedDates() {
      return openDate != null && openDate.lastIndexOf('.', 2) >= 0;
    }

    /** Whether the texts have fractions that can be read only with this decimal mark. */
    boolean show(char mark) {
      List<Numeral> own = mark == '.' ? byPoint : byComma;
      return own != null
          && (mark == '.' ? byComma : byPoint) == null
          && own.stream().anyMatch(Numeral::fractional);
    }
  }

  private final Settings settings;
  private final char separator;
  private final boolean pointShown;
  private final boolean commaShown;

  /** False if every text that suggests a decimal comma could also be a list, such as 1,2. */
  private final boolean commaIsSure;

  private final @Nullable Boolean dayFirst;

  Inference(Collection<Seen> columns, char separator, Settings settings) {
    this.settings = settings;
    this.separator = separator;
    pointShown = columns.stream().anyMatch(column -> column.show('.'));
    // In a comma-separated file whose numbers have decimal points, a quoted 1,2 is a list and not a
    // number.
    List<Seen> withCommas = columns.stream().filter(column -> column.show(',')).toList();
    commaShown = !(separator == ',' && pointShown) && !withCommas.isEmpty();
    commaIsSure =
        separator == ';'
            || withCommas.stream()
                .flatMap(column -> column.all.stream())
                .anyMatch(WHOLE_NUMBERS.asMatchPredicate().negate());
    Set<Boolean> orders =
        columns.stream()
            .filter(
                column ->
                    column.openDate != null
                        && !column.hasDottedDates()
                        && (column.byDay == null || column.byMonth == null))
            .map(column -> column.byDay != null)
            .collect(Collectors.toSet());
    dayFirst =
        settings.dayFirst != null
            ? settings.dayFirst
            : orders.size() == 1 ? orders.iterator().next() : null;
  }

  /** How to read a column as the given type or, if that is null, as an inferred type. */
  Cell cellFor(Seen column, @Nullable DataType given) {
    boolean numbers = given == null || Kind.of(given) == Kind.NUMBER;
    char mark = numbers ? markOf(column) : '.';
    Boolean order =
        (given == null || Kind.of(given) == Kind.DATE || Kind.of(given).isTimestamp())
            ? orderOf(column)
            : null;
    List<Numeral> numerals = mark == '.' ? column.byPoint : column.byComma;
    boolean grouped =
        settings.decimalMark != null
            || (numerals != null && numerals.stream().anyMatch(Numeral::grouped));
    DataType type =
        given != null ? given : numerals != null ? numberType(numerals) : otherType(column, order);
    return new Cell(type, mark, grouped, order, given == null, settings.rounding);
  }

  /** As {@link #cellFor}, for strings that are never numbers or booleans, as in JSON. */
  Cell cellForStrings(Seen column) {
    Boolean order = orderOf(column);
    return new Cell(timeType(column, order), '.', false, order, true, settings.rounding);
  }

  static DataType numberType(List<Numeral> numerals) {
    if (numerals.stream().anyMatch(Numeral::padded)) {
      return DataType.UTF8;
    }
    boolean whole = numerals.stream().noneMatch(Numeral::fractional);
    if (numerals.stream().allMatch(each -> fits(each.plain(), whole))) {
      return whole ? DataType.INT64 : DataType.FLOAT64;
    }
    long scale = 0;
    long digits = 0;
    try {
      for (Numeral each : numerals) {
        BigDecimal value = Numbers.toDecimal(Texts.number(each.plain()));
        scale = Math.max(scale, value.scale());
        digits = Math.max(digits, (long) value.precision() - value.scale());
      }
    } catch (Misfit noDecimal) {
      return DataType.UTF8;
    }
    return digits + scale > MOST_DIGITS
        ? DataType.UTF8
        : new DataType.Decimal(MOST_DIGITS, (int) scale);
  }

  private char markOf(Seen column) {
    if (settings.decimalMark != null) {
      return settings.decimalMark;
    } else if (pointShown != commaShown) {
      if (commaShown && !commaIsSure && column.byComma != null) {
        requireNone(
            column,
            text -> text.contains("."),
            "may have a decimal mark or set thousands apart. To say which");
        requireNone(
            column,
            text -> separator == ',' && text.contains(","),
            "may be a number or a list; for a list, set withType to text. For a number");
      }
      return commaShown ? ',' : '.';
    } else if (column.byPoint == null || column.byComma == null) {
      return column.show(',') ? ',' : '.';
    }
    // Both decimal marks are possible, so each text is a whole number or looks like 1,234 or 1.234.
    requireNone(
        column,
        text -> text.contains(",") || (text.contains(".") && separator == ';'),
        "may have a decimal mark or set thousands apart. To say which");
    return '.';
  }

  private static void requireNone(Seen column, Predicate<String> isDoubtful, String doubt) {
    for (String text : column.all) {
      if (isDoubtful.test(text)) {
        throw ArrowException.Kind.MISMATCH.because("\"%s\" %s, set withDecimalMark", text, doubt);
      }
    }
  }

  private @Nullable Boolean orderOf(Seen column) {
    if (settings.dayFirst != null || column.openDate == null) {
      return dayFirst;
    } else if (column.byDay == null || column.byMonth == null) {
      return column.byDay != null;
    } else if (column.hasDottedDates()) {
      return true;
    } else if (dayFirst == null) {
      throw ArrowException.Kind.MISMATCH.because(
          "\"%s\" may start with the day or the month; set withDayFirst", column.openDate);
    }
    return dayFirst;
  }

  private static DataType otherType(Seen column, @Nullable Boolean order) {
    return areBooleans(column.all) ? DataType.BOOL : timeType(column, order);
  }

  private static DataType timeType(Seen column, @Nullable Boolean order) {
    List<TemporalAccessor> moments = Boolean.FALSE.equals(order) ? column.byMonth : column.byDay;
    if (moments == null
        && (column.all.isEmpty() || !column.all.stream().allMatch(TIME.asMatchPredicate()))) {
      return DataType.UTF8;
    }
    TimeUnit unit =
        column.all.stream().anyMatch(FINER_THAN_MICROS.asPredicate())
            ? TimeUnit.NANOSECOND
            : TimeUnit.MICROSECOND;
    if (moments == null) {
      return new DataType.Time(unit);
    } else if (moments.stream().allMatch(LocalDate.class::isInstance)) {
      return DataType.DATE32;
    }
    long zoned = moments.stream().filter(OffsetDateTime.class::isInstance).count();
    boolean inRange =
        unit == TimeUnit.MICROSECOND
            || moments.stream().allMatch(each -> Math.abs(each.get(ChronoField.YEAR) - 1970) < 290);
    return !inRange || (zoned > 0 && zoned < moments.size())
        ? DataType.UTF8
        : new DataType.Timestamp(unit, zoned > 0 ? "UTC" : "");
  }

  /**
   * Whether the texts are booleans. A column with only N or NO could mean anything, so for words
   * other than true and false, both words of the pair must occur.
   */
  private static boolean areBooleans(List<String> texts) {
    Set<String> words = new HashSet<>();
    for (String text : texts) {
      if (words.add(text.toLowerCase(Locale.ROOT)) && words.size() > 2) {
        return false;
      }
    }
    return !words.isEmpty()
        && (Set.of("true", "false").containsAll(words)
            || IntStream.range(0, Cell.TRUE_WORDS.size())
                .anyMatch(
                    i -> words.equals(Set.of(Cell.TRUE_WORDS.get(i), Cell.FALSE_WORDS.get(i)))));
  }

  private static boolean fits(String plain, boolean whole) {
    if (plain.length() <= SAFE_DOUBLE_DIGITS && plain.indexOf('e') < 0 && plain.indexOf('E') < 0) {
      return true;
    }
    try {
      Number value = Texts.number(plain);
      if (whole) {
        var unused = Numbers.toInteger(value, DataType.INT64, RoundingMode.UNNECESSARY);
      } else {
        var unused = Floats.toFloat(value, Double.SIZE, RoundingMode.UNNECESSARY);
      }
      return true;
    } catch (Misfit doesNotFit) {
      return false;
    }
  }

  /**
   * The texts as numbers, or null if some text is no number. Also null if all are words such as
   * NaN, which may be names.
   */
  private static @Nullable List<Numeral> numerals(List<String> texts, char mark) {
    List<Numeral> all =
        parsed(
            texts,
            text -> {
              Numeral numeral = Numeral.of(text, mark);
              return numeral == null && NOT_FINITE.matcher(text).matches()
                  ? new Numeral(text, false, true, false)
                  : numeral;
            });
    return all == null || texts.stream().allMatch(NOT_FINITE.asMatchPredicate()) ? null : all;
  }

  /** Null unless there are texts, and all parse. */
  private static <T> @Nullable List<T> parsed(
      List<String> texts, Function<String, @Nullable T> parse) {
    List<T> values = new ArrayList<>();
    for (String text : texts) {
      T value = parse.apply(text);
      if (value == null) {
        return null;
      }
      values.add(value);
    }
    return values.isEmpty() ? null : values;
  }
}
