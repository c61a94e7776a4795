package io.arrowflux.expression;

import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.Utf8;
import io.arrowflux.schema.DataType;
import io.arrowflux.value.Kind;
import io.arrowflux.value.Misfit;
import io.arrowflux.value.Texts;
import java.util.Arrays;
import java.util.PrimitiveIterator;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The tests of a text against a given one. Letter case counts. */
public final class TextTests {
  // In a pattern's code points, what % and _ become.
  private static final int ANY_TEXT = -1;
  private static final int ANY_CHARACTER = -2;

  private TextTests() {}

  public static Node startsWith(Node operand, String start) {
    byte[] wanted = Texts.utf8(start);
    return ofBytes(operand, text -> hasAt(text, 0, wanted));
  }

  public static Node endsWith(Node operand, String end) {
    byte[] wanted = Texts.utf8(end);
    return ofBytes(operand, text -> hasAt(text, text.length() - wanted.length, wanted));
  }

  public static Node contains(Node operand, String part) {
    byte[] wanted = Texts.utf8(part);
    return ofBytes(
        operand,
        text -> {
          for (int at = 0; at <= text.length() - wanted.length; at++) {
            if (hasAt(text, at, wanted)) {
              return true;
            }
          }
          return false;
        });
  }

  public static Node like(Node operand, String pattern) {
    int[] parts = parse(pattern);
    return ofText(operand, text -> isLike(text, parts));
  }

  public static Node matches(Node operand, Pattern pattern) {
    return ofText(operand, pattern.asMatchPredicate());
  }

  private static Node ofText(Node operand, Predicate<String> test) {
    return text(operand)
        .then(
            DataType.BOOL,
            values -> {
              Outcome outcome = Outcome.of(values);
              return outcome.ofTest(
                  row -> {
                    Bytes bytes = values.layout().bytesOf(row);
                    String text = Utf8.decode(bytes, 0, bytes.length());
                    if (text == null) {
                      outcome.fail(row, "a text is not valid UTF-8");
                    }
                    try {
                      return text != null && test.test(text);
                    } catch (StackOverflowError e) {
                      outcome.fail(
                          row,
                          "a text is too long for the pattern; write [ab]* in place of (a|b)*");
                      return false;
                    }
                  });
            });
  }

  private static Node ofBytes(Node operand, Predicate<Bytes> test) {
    return text(operand)
        .then(
            DataType.BOOL,
            values -> Outcome.of(values).ofTest(row -> test.test(values.layout().bytesOf(row))));
  }

  private static Node text(Node operand) {
    if (!operand.isNull() && operand.kind() != Kind.TEXT) {
      throw new Misfit(operand.type() + " is no text");
    }
    return operand;
  }

  private static boolean hasAt(Bytes text, int at, byte[] wanted) {
    if (at < 0 || wanted.length > text.length() - at) {
      return false;
    }
    for (int i = 0; i < wanted.length; i++) {
      if (text.getByte(at + i) != wanted[i]) {
        return false;
      }
    }
    return true;
  }

  private static int[] parse(String pattern) {
    IntStream.Builder parts = IntStream.builder();
    for (PrimitiveIterator.OfInt each = pattern.codePoints().iterator(); each.hasNext(); ) {
      int next = each.nextInt();
      if (next == '\\' && !each.hasNext()) {
        throw new Misfit("the pattern ends with a backslash, which escapes nothing");
      }
      parts.add(
          next == '\\'
              ? each.nextInt()
              : next == '%' ? ANY_TEXT : next == '_' ? ANY_CHARACTER : next);
    }
    return parts.build().toArray();
  }

  /** Only the last % is ever tried again, so no pattern takes exponential time. */
  private static boolean isLike(String text, int[] pattern) {
    int part = 0;
    int partAfterAny = -1;
    int atAfterAny = 0;
    for (int at = 0; at < text.length(); ) {
      int next = text.codePointAt(at);
      if (part < pattern.length && pattern[part] == ANY_TEXT) {
        partAfterAny = ++part;
        atAfterAny = at;
      } else if (part < pattern.length
          && (pattern[part] == ANY_CHARACTER || pattern[part] == next)) {
        part++;
        at += Character.charCount(next);
      } else if (partAfterAny < 0) {
        return false;
      } else {
        part = partAfterAny;
        atAfterAny = text.offsetByCodePoints(atAfterAny, 1);
        at = atAfterAny;
      }
    }
    return Arrays.stream(pattern, part, pattern.length).allMatch(rest -> rest == ANY_TEXT);
  }
}
