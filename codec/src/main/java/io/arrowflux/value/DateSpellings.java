package io.arrowflux.value;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Dates and timestamps as people write them, always with a year of four digits. */
public final class DateSpellings {
  private static final Pattern SPELLING =
      Pattern.compile(
          "(?:(?<y1>\\d{4})(?<s1>[-/.])(?<m1>\\d\\d?)\\k<s1>(?<d1>\\d\\d?)"
              + "|(?<a>\\d\\d?)(?<s2>[-/.])(?<b>\\d\\d?)\\k<s2>(?<y2>\\d{4})"
              + "|(?:(?<d3>\\d\\d?)[ -](?<m3>[a-z]{3,9})|(?<m4>[a-z]{3,9})\\.? (?<d4>\\d\\d?)),?[ -](?<y3>\\d{4}))"
              + "(?:(?:T|,? )(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?"
              + "(?: ?(?<half>[AP])M)?(?: ?(?<zone>Z|UTC|GMT|[+-]\\d\\d(?::?\\d\\d)?))?)?",
          Pattern.CASE_INSENSITIVE);

  /** Of ISO 8601 up to the seconds. A zero stands for a digit. */
  private static final String ISO_SHAPE = "0000-00-00T00:00:00";

  private static final int DATE_LENGTH = 10;
  private static final int NANO_DIGITS = 9;

  private DateSpellings() {}

  /**
   * A LocalDate, LocalDateTime or OffsetDateTime; null if the text is none of them.
   *
   * @param dayFirst how to read two small numbers before the year
   */
  public static @Nullable TemporalAccessor parse(String text, boolean dayFirst) {
    try {
      TemporalAccessor iso = iso(text);
      Matcher parts = iso == null ? SPELLING.matcher(text) : null;
      return parts != null && parts.matches() ? withTime(date(parts, dayFirst), parts) : iso;
    } catch (DateTimeException noSuchDate) {
      return null;
    }
  }

  /** Whether the text starts with two small numbers, of which either could be the day. */
  public static boolean hasOpenOrder(String text) {
    return text.length() > 2
        && Character.isDigit(text.charAt(0))
        && (isMark(text.charAt(1))
            ? Character.isDigit(text.charAt(2))
            : isMark(text.charAt(2)) && text.length() > 3 && Character.isDigit(text.charAt(3)));
  }

  /** The usual spelling, several times as fast as the pattern reads it. Null for any other. */
  private static @Nullable TemporalAccessor iso(String text) {
    int shaped = Math.min(text.length(), ISO_SHAPE.length());
    for (int at = 0; at < shaped; at++) {
      char next = text.charAt(at);
      if (ISO_SHAPE.charAt(at) == '0'
          ? !isDigit(next)
          : next != ISO_SHAPE.charAt(at) && !(at == DATE_LENGTH && next == ' ')) {
        return null;
      }
    }
    int end = shaped;
    if (end < text.length() && text.charAt(end) == '.') {
      do {
        end++;
      } while (end < text.length() && end <= shaped + NANO_DIGITS && isDigit(text.charAt(end)));
    }
    boolean utc = end == text.length() - 1 && text.charAt(end) == 'Z';
    if ((shaped != DATE_LENGTH && shaped != ISO_SHAPE.length())
        || end == shaped + 1
        || (end < text.length() && !utc)) {
      return null;
    }
    LocalDate day = LocalDate.of(number(text, 0, 4), number(text, 5, 7), number(text, 8, 10));
    if (shaped == DATE_LENGTH) {
      return day;
    }
    LocalDateTime local =
        day.atTime(
            number(text, 11, 13),
            number(text, 14, 16),
            number(text, 17, 19),
            end == shaped ? 0 : nanos(text, shaped + 1, end));
    return utc ? local.atOffset(ZoneOffset.UTC) : local;
  }

  private static LocalDate date(Matcher parts, boolean dayFirst) {
    if (parts.group("y1") != null) {
      return LocalDate.of(number(parts, "y1"), number(parts, "m1"), number(parts, "d1"));
    } else if (parts.group("y2") != null) {
      return LocalDate.of(
          number(parts, "y2"),
          number(parts, dayFirst ? "b" : "a"),
          number(parts, dayFirst ? "a" : "b"));
    }
    boolean dayLeads = parts.group("d3") != null;
    String name = parts.group(dayLeads ? "m3" : "m4").toUpperCase(Locale.ROOT);
    Month month =
        Stream.of(Month.values())
            .filter(each -> each.name().startsWith(name))
            .findAny()
            .orElseThrow(() -> new DateTimeException(name));
    return LocalDate.of(number(parts, "y3"), month, number(parts, dayLeads ? "d3" : "d4"));
  }

  private static @Nullable TemporalAccessor withTime(LocalDate day, Matcher parts) {
    if (parts.group("hour") == null) {
      return day;
    }
    int hour = number(parts, "hour");
    String half = parts.group("half");
    if (half != null && (hour == 0 || hour > 12)) {
      return null;
    }
    String fraction = parts.group("fraction");
    LocalDateTime local =
        day.atTime(
            half == null ? hour : hour % 12 + (half.equalsIgnoreCase("P") ? 12 : 0),
            number(parts, "minute"),
            number(parts, "second"),
            fraction == null ? 0 : nanos(fraction, 0, fraction.length()));
    String zone = parts.group("zone");
    return zone == null
        ? local
        : local.atOffset(Character.isLetter(zone.charAt(0)) ? ZoneOffset.UTC : ZoneOffset.of(zone));
  }

  private static int nanos(String text, int from, int to) {
    int nanos = number(text, from, to);
    for (int digits = to - from; digits < NANO_DIGITS; digits++) {
      nanos *= 10;
    }
    return nanos;
  }

  private static int number(Matcher parts, String group) {
    String digits = parts.group(group);
    return digits == null ? 0 : Integer.parseInt(digits);
  }

  private static int number(String text, int from, int to) {
    return Integer.parseInt(text, from, to, 10);
  }

  private static boolean isDigit(char character) {
    return character >= '0' && character <= '9';
  }

  private static boolean isMark(char character) {
    return character == '/' || character == '-' || character == '.';
  }
}
