package io.arrowflux.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.arrowflux.schema.DataType;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.regex.Pattern;

/** Parses and prints values. Whatever is printed parses back as the same value. */
public final class Texts {
  /** Parsing takes quadratic time. No float or decimal has more digits than this. */
  private static final int LONGEST_NUMBER = 1100;

  private static final int DIGITS_OF_A_LONG = 18;
  private static final int DATE_LENGTH = 10;
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d{1,9})?");

  /** A date, maybe with a time, and then maybe with an offset and a zone. */
  private static final DateTimeFormatter MOMENT =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendLiteral('T')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .optionalStart()
          .parseLenient()
          .appendOffset("+HH", "Z")
          .parseStrict()
          .optionalStart()
          .appendLiteral('[')
          .parseCaseSensitive()
          .appendZoneRegionId()
          .appendLiteral(']')
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private Texts() {}

  /**
   * Parses a text into the value that a builder of the type takes. If the builder parses text
   * itself, the text is returned unchanged.
   */
  public static Object parse(String text, DataType type) {
    if (type instanceof DataType.Bool) {
      return bool(text);
    }
    return Kind.of(type) == Kind.NUMBER ? number(text) : text;
  }

  /** A number, a boolean or a java.time value. Times are in ISO 8601, and always have seconds. */
  public static String print(Object value) {
    if (value instanceof BigDecimal decimal) {
      return Math.abs((long) decimal.scale()) > LONGEST_NUMBER
          ? decimal.toString()
          : decimal.toPlainString();
    } else if (value instanceof Double || value instanceof Float) {
      double real = ((Number) value).doubleValue();
      // The JDK prints 2^62 as 4.6116860184273879E18, which is another whole number.
      return Math.abs(real) >= 1e7 && Numbers.isWholeLong(real)
          ? (long) real + ".0"
          : value.toString();
    } else if (value instanceof LocalDateTime local) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(local);
    } else if (value instanceof LocalTime clock) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(clock);
    } else if (value instanceof OffsetDateTime || value instanceof ZonedDateTime) {
      return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format((TemporalAccessor) value);
    }
    return value.toString();
  }

  /** A Long or BigDecimal; or a Double for NaN, the infinities and negative zero. */
  public static Number number(String text) {
    if (isShortInteger(text)) {
      long whole = Long.parseLong(text);
      return whole == 0 && text.charAt(0) == '-' ? (Number) (-0.0) : (Number) whole;
    } else if (text.length() <= LONGEST_NUMBER && NUMBER.matcher(text).matches()) {
      var decimal = new BigDecimal(text);
      return decimal.signum() == 0 && text.charAt(0) == '-' ? (Number) (-0.0) : decimal;
    }
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "nan", "+nan", "-nan" -> Double.NaN;
      case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      default -> throw new Misfit("it is not a number");
    };
  }

  public static boolean bool(String text) {
    if (text.equalsIgnoreCase("true") || text.equals("1")) {
      return true;
    } else if (text.equalsIgnoreCase("false") || text.equals("0")) {
      return false;
    }
    throw new Misfit("it is neither true nor false");
  }

  /**
   * A LocalDate, LocalDateTime or ZonedDateTime, depending on which parts the text has. A space may
   * replace the T.
   */
  public static TemporalAccessor moment(String text) {
    try {
      return text.length() == DATE_LENGTH
          ? LocalDate.parse(text)
          : MOMENT.parseBest(
              text.replace(' ', 'T'), ZonedDateTime::from, LocalDateTime::from, LocalDate::from);
    } catch (DateTimeException e) {
      throw new Misfit("it is not a date or timestamp in ISO 8601");
    }
  }

  static LocalTime time(String text) {
    try {
      return LocalTime.parse(text);
    } catch (DateTimeException e) {
      throw new Misfit("it is not a time of day in ISO 8601");
    }
  }

  static Duration duration(String text) {
    try {
      return Duration.parse(text);
    } catch (DateTimeException e) {
      throw new Misfit("it is not a duration in ISO 8601");
    }
  }

  /**
   * Encodes text, and refuses half of a surrogate pair, for which the JDK would write a question
   * mark.
   */
  public static byte[] utf8(String text) {
    for (int at = 0; at < text.length(); at++) {
      if (Character.isSurrogate(text.charAt(at))
          && !Character.isSupplementaryCodePoint(text.codePointAt(at++))) {
        throw new Misfit("it has half of a surrogate pair");
      }
    }
    return text.getBytes(UTF_8);
  }

  private static boolean isShortInteger(String text) {
    int first = text.startsWith("-") ? 1 : 0;
    if (text.length() == first || text.length() - first > DIGITS_OF_A_LONG) {
      return false;
    }
    for (int at = first; at < text.length(); at++) {
      if (text.charAt(at) < '0' || text.charAt(at) > '9') {
        return false;
      }
    }
    return true;
  }
}
