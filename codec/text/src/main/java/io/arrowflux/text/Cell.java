package io.arrowflux.text;

import io.arrowflux.compute.Scalars;
import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.BinaryLayout;
import io.arrowflux.layout.FixedLayout;
import io.arrowflux.layout.LayoutBuilder;
import io.arrowflux.schema.DataType;
import io.arrowflux.value.DateSpellings;
import io.arrowflux.value.Digits;
import io.arrowflux.value.Kind;
import io.arrowflux.value.Misfit;
import io.arrowflux.value.Numbers;
import io.arrowflux.value.Numeral;
import io.arrowflux.value.Texts;
import java.math.RoundingMode;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads the texts of one column that has no children.
 *
 * @param grouped whether numbers may have thousands separators
 * @param dayFirst null if each date must itself show whether the day or the month comes first
 * @param inferred whether the type was inferred, so that a text such as 007 must not lose its zeros
 */
record Cell(
    DataType type,
    char mark,
    boolean grouped,
    @Nullable Boolean dayFirst,
    boolean inferred,
    RoundingMode rounding) {
  static final List<String> TRUE_WORDS = List.of("true", "yes", "t", "y", "on");
  static final List<String> FALSE_WORDS = List.of("false", "no", "f", "n", "off");

  /**
   * Appends a value that is not null. If the conversion would change the value, it throws a {@link
   * Misfit} and adds nothing.
   */
  interface Reader {
    void read(char[] text, int from, int length);
  }

  /** A reader that appends to this builder. The conversion is chosen once, by the type. */
  Reader readerInto(LayoutBuilder target) {
    Scalars.Appender appender = Scalars.appender(type, rounding);
    Reader any =
        (text, from, length) -> appender.append(target, valueOf(new String(text, from, length)));
    if (type instanceof DataType.Utf8 && target instanceof BinaryLayout.Builder texts) {
      return (text, from, length) -> {
        if (!texts.addAscii(text, from, length)) {
          any.read(text, from, length);
        }
      };
    } else if (type instanceof DataType.Int whole
        && target instanceof FixedLayout.Builder integers) {
      long least = Math.max(Digits.LEFT + 1, Numbers.least(whole));
      long greatest = Numbers.greatest(whole);
      return (text, from, length) -> {
        long value = Digits.whole(text, from, length);
        if (value >= least && value <= greatest) {
          integers.appendBits(value);
        } else {
          any.read(text, from, length);
        }
      };
    } else if (type.equals(DataType.FLOAT64) && target instanceof FixedLayout.Builder reals) {
      return (text, from, length) -> {
        double value = Digits.real(text, from, length, mark);
        if (Double.isNaN(value)) {
          any.read(text, from, length);
        } else {
          reals.appendBits(Double.doubleToRawLongBits(value));
        }
      };
    }
    return any;
  }

  /** The fault for a value that a type cannot take. Its message names the option to set. */
  static LineFault misfit(long line, String text, DataType type, boolean inferred, String why) {
    String shown = text.length() > 100 ? text.substring(0, 100) + "..." : text;
    return new LineFault(
        ArrowException.Kind.MISMATCH,
        line,
        "\"%s\" does not fit %s%s. %s"
            .formatted(
                shown,
                type,
                why,
                inferred
                    ? "That type was inferred from the first rows; set another with withType"
                    : "Correct it, or set another type"));
  }

  private Object valueOf(String given) {
    String text = given.strip();
    return switch (Kind.of(type)) {
      case TEXT -> given;
      case BOOLEAN -> bool(text);
      case NUMBER -> number(text);
      case BYTES -> bytes(text);
      case DATE, LOCAL_MOMENT, INSTANT -> moment(text);
      case TIME -> text.indexOf(':') == 1 ? "0" + text : text;
      default -> text;
    };
  }

  private boolean bool(String text) {
    String word = text.toLowerCase(Locale.ROOT);
    return TRUE_WORDS.contains(word) || (!FALSE_WORDS.contains(word) && Texts.bool(text));
  }

  private Number number(String text) {
    Numeral numeral = Numeral.of(text, mark);
    if (numeral == null && text.chars().anyMatch(Character::isDigit)) {
      throw new Misfit("it is not a number with the decimal mark '" + mark + "'");
    } else if (numeral != null && numeral.grouped() && !grouped) {
      throw new Misfit("to read thousands that are set apart, set withDecimalMark");
    } else if (numeral != null && numeral.padded() && inferred) {
      throw new Misfit("a number would lose its first character");
    }
    return Texts.number(numeral == null ? text : numeral.plain());
  }

  private Object moment(String text) {
    if (dayFirst == null && DateSpellings.hasOpenOrder(text)) {
      throw new Misfit("to say whether the day or the month comes first, set withDayFirst");
    }
    return Objects.requireNonNullElse(
        DateSpellings.parse(text, Boolean.TRUE.equals(dayFirst)), text);
  }

  private static byte[] bytes(String text) {
    try {
      return Base64.getDecoder().decode(text);
    } catch (IllegalArgumentException e) {
      throw new Misfit("it is not Base64");
    }
  }
}
