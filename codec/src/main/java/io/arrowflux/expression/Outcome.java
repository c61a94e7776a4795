package io.arrowflux.expression;

import io.arrowflux.compute.Take;
import io.arrowflux.layout.BoolLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.schema.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Gathers one step's nulls and faults, while a loop computes its values. */
final class Outcome {
  final int length;

  /** A bit for each row that has a value. */
  private final long[] valid;

  private boolean anyNull;
  private @Nullable String @Nullable [] faults;

  /** Every row has a value, until it is told otherwise. */
  Outcome(int length) {
    this.length = length;
    valid = new long[Bitmap.wordCount(length)];
    Arrays.fill(valid, -1);
  }

  /** A row is null if an operand is, and has failed if an operand has. */
  static Outcome of(Values... operands) {
    var outcome = new Outcome(lengthOf(List.of(operands)));
    for (Values operand : operands) {
      for (int word = 0; operand.validity != null && word < outcome.valid.length; word++) {
        outcome.keep(word, operand.validWord(word * Long.SIZE));
      }
      outcome.inherit(operand, row -> true);
    }
    return outcome;
  }

  static int lengthOf(List<Values> operands) {
    return operands.stream()
        .mapToInt(each -> each.length)
        .filter(length -> length != 1)
        .findAny()
        .orElse(1);
  }

  boolean isValid(int row) {
    return (valid[row / Long.SIZE] >>> row & 1) != 0;
  }

  /** Makes null those of a word's 64 rows whose bits are not set. */
  void keep(int word, long bits) {
    valid[word] &= bits;
    anyNull |= bits != -1;
  }

  void setNull(int row) {
    keep(row / Long.SIZE, ~(1L << row));
  }

  /** Takes over an operand's faults, in the rows where it is used. */
  void inherit(Values operand, IntPredicate used) {
    for (int row = 0; operand.faults != null && row < length; row++) {
      String fault = operand.faultAt(row);
      if (fault != null && used.test(row)) {
        note(row, fault);
      }
    }
  }

  /** Records a fault, unless the row is null: the value stored under a null is meaningless. */
  void fail(int row, String fault) {
    if (isValid(row)) {
      note(row, fault);
    }
  }

  Values of(DataType type, long[] longs) {
    return Values.of(type, longs, validity(), faults);
  }

  Values of(double[] reals) {
    return Values.of(reals, validity(), faults);
  }

  Values of(Layout layout) {
    return Values.of(Take.masked(layout, validity()), faults);
  }

  Values ofBits(long[] words) {
    return of(new BoolLayout(DataType.BOOL, length, null, Bitmap.of(words)));
  }

  /** Asks a test about each row that has a value. */
  Values ofTest(IntPredicate test) {
    long[] words = new long[valid.length];
    for (int row = 0; row < length; row++) {
      words[row / Long.SIZE] |= isValid(row) && test.test(row) ? 1L << row : 0;
    }
    return ofBits(words);
  }

  private void note(int row, String fault) {
    if (faults == null) {
      faults = new String[length];
    }
    faults[row] = Objects.requireNonNullElse(faults[row], fault);
    setNull(row);
  }

  private @Nullable Bitmap validity() {
    return anyNull ? Bitmap.of(valid) : null;
  }
}
