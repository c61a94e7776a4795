package io.arrowflux.sql.dialect;

import io.arrowflux.column.CalendarInterval;
import io.arrowflux.value.Interval;
import io.arrowflux.value.Misfit;
import io.arrowflux.value.Texts;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and writes the text in which databases write dates, intervals and bytes. */
public final class SqlText {
  private static final Pattern TEMPORAL =
      Pattern.compile(
          "(?<year>-?\\d{4,9})-(?<month>\\d\\d)-(?<day>\\d\\d)(?<bc> \\(BC\\))?"
              + "(?:[ T](?<time>[\\d:.]+) ?(?<offset>Z|[+-][\\d:]+)?)?(?<lateBc> BC)?");

  /** As in {@code INTERVAL '-3 04:05' DAY TO MINUTE}. */
  private static final Pattern STANDARD_INTERVAL = Pattern.compile("INTERVAL '(-?)(.+)' (\\w+).*");

  /** A part of {@code -1 years +2 days -03:04:05.6}. */
  private static final Pattern INTERVAL_PART =
      Pattern.compile("\\G ?([+-]?)(?:([\\d.]+) ([a-z]{3})[a-z]*|(\\d+:[\\d:.]+))");

  private static final Pattern CLOCK =
      Pattern.compile("(-?)(\\d{1,9}):([0-5]\\d)(?::([0-5]\\d(?:\\.\\d+)?))?");

  private static final List<String> UNITS = List.of("yea", "mon", "day", "hou", "min", "sec");
  private static final int HOURS = UNITS.indexOf("hou");
  private static final int NANO_DIGITS = 9;

  private SqlText() {}

  /** A LocalDate, LocalDateTime or OffsetDateTime, depending on which parts the text has. */
  static Temporal temporal(String text) {
    Matcher parts = TEMPORAL.matcher(text);
    if (!parts.matches()) {
      throw new Misfit(text + " is not a date");
    }
    int year = Integer.parseInt(parts.group("year"));
    LocalDate day =
        LocalDate.of(
            parts.group("bc") != null || parts.group("lateBc") != null ? 1 - year : year,
            Integer.parseInt(parts.group("month")),
            Integer.parseInt(parts.group("day")));
    if (parts.group("time") == null) {
      return day;
    }
    LocalDateTime time = day.atTime(timeOfDay(length(parts.group("time"))));
    String offset = parts.group("offset");
    return offset == null
        ? time
        : time.atOffset(ZoneOffset.of(offset.replaceFirst("^([+-])(\\d:)", "$10$2")));
  }

  /** A LocalTime, or a Duration for one that is negative or longer than a day. */
  static Object time(String text) {
    Duration length = length(text);
    return length.isNegative() || length.toDays() > 0 ? length : timeOfDay(length);
  }

  static LocalTime timeOfDay(Duration length) {
    if (length.isNegative() || length.toDays() > 0) {
      throw new Misfit(clock(length) + " is not a time of day; read it as a duration");
    }
    return LocalTime.ofNanoOfDay(length.toNanos());
  }

  /** Hours, minutes and seconds, with as many digits after the point as are needed. */
  public static String clock(Duration time) {
    Duration length = time.abs();
    String text =
        String.format(
            Locale.ROOT,
            "%s%02d:%02d:%02d",
            time.isNegative() ? "-" : "",
            length.toHours(),
            length.toMinutesPart(),
            length.toSecondsPart());
    return length.toNanosPart() == 0
        ? text
        : text
            + BigDecimal.valueOf(length.toNanosPart(), NANO_DIGITS)
                .stripTrailingZeros()
                .toPlainString()
                .substring(1);
  }

  /**
   * A date or time as SQL writes it. An instant is written in UTC with no offset, which the caller
   * adds if needed.
   */
  static String of(Object time) {
    Object local =
        time instanceof Instant instant ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC) : time;
    return Texts.print(local).replace('T', ' ');
  }

  private static Duration length(String text) {
    Matcher parts = CLOCK.matcher(text);
    if (!parts.matches()) {
      throw new Misfit(text + " is not a time");
    }
    Duration length =
        Duration.ofHours(Long.parseLong(parts.group(2)))
            .plusMinutes(Long.parseLong(parts.group(3)))
            .plusNanos(
                parts.group(4) == null
                    ? 0
                    : new BigDecimal(parts.group(4)).movePointRight(NANO_DIGITS).longValueExact());
    return parts.group(1).isEmpty() ? length : length.negated();
  }

  static CalendarInterval interval(String text) {
    if (text.matches("[-+]?P.*")) {
      Interval iso = Interval.of(text);
      return new CalendarInterval(iso.months(), iso.days(), iso.nanos());
    }
    BigDecimal[] amounts = new BigDecimal[UNITS.size()];
    Arrays.fill(amounts, BigDecimal.ZERO);
    Matcher standard = STANDARD_INTERVAL.matcher(text);
    if (standard.matches()) {
      add(amounts, unit(standard.group(3)), standard.group(1), standard.group(2));
    } else {
      int end = 0;
      for (Matcher part = INTERVAL_PART.matcher(text); part.find(); end = part.end()) {
        if (part.group(4) == null) {
          add(amounts, unit(part.group(3)), part.group(1), part.group(2));
        } else {
          add(amounts, HOURS, part.group(1), part.group(4));
        }
      }
      if (end < text.length()) {
        throw new IllegalArgumentException(text + " is not an interval in the default style");
      }
    }
    BigDecimal seconds = carry(carry(amounts[3], 60, amounts[4]), 60, amounts[5]);
    return new CalendarInterval(
        carry(amounts[0], 12, amounts[1]).intValueExact(),
        amounts[2].intValueExact(),
        seconds.movePointRight(NANO_DIGITS).longValueExact());
  }

  /** PostgreSQL writes {@code \x} once, before all digits; DuckDB before each unprintable byte. */
  static byte[] bytes(String text, boolean prefixedOnce) {
    if (prefixedOnce) {
      if (!text.startsWith("\\x")) {
        throw new IllegalArgumentException("bytes in an array need bytea_output = hex");
      }
      return HexFormat.of().parseHex(text, 2, text.length());
    }
    var bytes = new ByteArrayOutputStream();
    for (int at = 0; at < text.length(); ) {
      boolean escaped = text.startsWith("\\x", at);
      bytes.write(escaped ? HexFormat.fromHexDigits(text, at + 2, at + 4) : text.charAt(at));
      at += escaped ? 4 : 1;
    }
    return bytes.toByteArray();
  }

  /**
   * Adds a text such as {@code 3 04:05} to the amounts. Its first number counts {@code firstUnit},
   * and each further number the next unit.
   */
  private static void add(BigDecimal[] amounts, int firstUnit, String sign, String numbers) {
    int unit = firstUnit;
    for (String number : numbers.split("[-: ]", -1)) {
      amounts[unit] = amounts[unit].add(new BigDecimal(sign + number));
      unit++;
    }
  }

  private static int unit(String name) {
    int unit = UNITS.indexOf(name.substring(0, 3).toLowerCase(Locale.ROOT));
    if (unit < 0) {
      throw new IllegalArgumentException(name + " is not a unit of an interval");
    }
    return unit;
  }

  private static BigDecimal carry(BigDecimal larger, int factor, BigDecimal smaller) {
    return larger.multiply(BigDecimal.valueOf(factor)).add(smaller);
  }
}
