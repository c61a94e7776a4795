package io.arrowflux.value;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A number as people write it: with a point or a comma, and maybe with its thousands set apart.
 *
 * @param plain the same number as {@link Texts#number} takes it
 * @param fractional whether it has a decimal mark or an exponent
 * @param padded whether it has a plus sign or a leading zero, which the number alone would lose
 */
public record Numeral(String plain, boolean grouped, boolean fractional, boolean padded) {
  private static final String GROUP_MARKS = ".,'\u2019 \u00a0\u202f";
  private static final char MINUS_SIGN = '\u2212';
  private static final Pattern EXPONENT = Pattern.compile("[eE][-+]?\\d{1,9}");

  /** Null if the text is no number with this decimal mark. */
  public static @Nullable Numeral of(String text, char mark) {
    int sign =
        !text.isEmpty()
                && (text.charAt(0) == '-' || text.charAt(0) == '+' || text.charAt(0) == MINUS_SIGN)
            ? 1
            : 0;
    int firstEnd = digitsEnd(text, sign);
    int at = firstEnd;
    char group =
        at < text.length() && at > sign && at - sign <= 3 && text.charAt(sign) != '0'
            ? text.charAt(at)
            : mark;
    while (group != mark
        && GROUP_MARKS.indexOf(group) >= 0
        && at < text.length()
        && text.charAt(at) == group
        && digitsEnd(text, at + 1) == at + 4) {
      at += 4;
    }
    int wholeEnd = at;
    at = at < text.length() && text.charAt(at) == mark ? digitsEnd(text, at + 1) : at;
    boolean hasDigits = firstEnd > sign || at > wholeEnd + 1;
    boolean grouped = wholeEnd > firstEnd;
    // Groups between plain spaces, with nothing after them, are more often a phone number.
    if (!hasDigits
        || (grouped && group == ' ' && at == wholeEnd)
        || (at < text.length() && !EXPONENT.matcher(text).region(at, text.length()).matches())) {
      return null;
    }
    String plain =
        (grouped ? text.replace(String.valueOf(group), "") : text)
            .replace(mark, '.')
            .replace(MINUS_SIGN, '-');
    return new Numeral(
        plain,
        grouped,
        wholeEnd < text.length(),
        text.charAt(0) == '+' || (firstEnd - sign > 1 && text.charAt(sign) == '0'));
  }

  private static int digitsEnd(String text, int from) {
    int at = from;
    while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
      at++;
    }
    return at;
  }
}
