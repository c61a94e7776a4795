package io.arrowflux.expression;

import io.arrowflux.memory.Bitmap;
import io.arrowflux.schema.DataType;
import io.arrowflux.value.Kind;
import io.arrowflux.value.Misfit;
import java.util.Arrays;
import java.util.List;

/** And, or, not and the tests for null, as in SQL: a null stands for a value that is not known. */
public final class Logic {
  private Logic() {}

  public static Node and(Node left, Node right) {
    return combine(left, right, 0);
  }

  public static Node or(Node left, Node right) {
    return combine(left, right, -1);
  }

  public static Node not(Node operand) {
    return test(operand)
        .then(
            DataType.BOOL,
            values -> {
              long[] words = new long[Bitmap.wordCount(values.length)];
              Arrays.setAll(words, word -> ~values.trueWord(word * Long.SIZE));
              return Outcome.of(values).ofBits(words);
            });
  }

  public static Node isNull(Node operand) {
    return operand.then(
        DataType.BOOL,
        values -> {
          var outcome = new Outcome(values.length);
          outcome.inherit(values, row -> true);
          long[] words = new long[Bitmap.wordCount(values.length)];
          Arrays.setAll(words, word -> ~values.validWord(word * Long.SIZE));
          return outcome.ofBits(words);
        });
  }

  static Node test(Node operand) {
    if (!operand.isNull() && operand.kind() != Kind.BOOLEAN) {
      throw new Misfit("a test must give a boolean, and not " + operand.type());
    }
    return operand.isNull() ? Literals.nullOf(DataType.BOOL) : operand;
  }

  /**
   * If one side has the deciding value (false for and, true for or), that is the row's result, even
   * if the other side is null or has failed.
   */
  private static Node combine(Node first, Node second, long deciding) {
    return test(first)
        .with(
            test(second),
            DataType.BOOL,
            (left, right) -> {
              var outcome = new Outcome(Outcome.lengthOf(List.of(left, right)));
              long[] words = new long[Bitmap.wordCount(outcome.length)];
              for (int word = 0, row = 0; word < words.length; word++, row += Long.SIZE) {
                long decided =
                    (left.validWord(row) & ~(left.trueWord(row) ^ deciding))
                        | (right.validWord(row) & ~(right.trueWord(row) ^ deciding));
                words[word] = ~(decided ^ deciding);
                outcome.keep(word, decided | (left.validWord(row) & right.validWord(row)));
              }
              outcome.inherit(left, row -> !outcome.isValid(row));
              outcome.inherit(right, row -> !outcome.isValid(row));
              return outcome.ofBits(words);
            });
  }
}
