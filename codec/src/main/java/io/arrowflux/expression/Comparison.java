package io.arrowflux.expression;

import io.arrowflux.compute.Group;
import io.arrowflux.compute.Groups;
import io.arrowflux.compute.KeyBytes;
import io.arrowflux.compute.Scalars;
import io.arrowflux.layout.BoolLayout;
import io.arrowflux.layout.FixedLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.schema.DataType;
import io.arrowflux.value.Counts;
import io.arrowflux.value.Kind;
import io.arrowflux.value.Misfit;
import io.arrowflux.value.Numbers;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntBinaryOperator;

/**
 * Compares two operands exactly. The two zeros are equal, and NaN equals itself and is above all
 * numbers.
 */
public final class Comparison {
  /** Every integer of up to this many bits converts to a double exactly. */
  private static final int BITS_THAT_A_DOUBLE_HOLDS = 32;

  private Comparison() {}

  public static Node less(Node left, Node right) {
    return of(left, right, false);
  }

  public static Node greater(Node larger, Node smaller) {
    return of(smaller, larger, false);
  }

  public static Node equal(Node left, Node right) {
    return of(left, right, true);
  }

  /** Whether the operand equals one of some literals. */
  public static Node in(Node operand, List<Node> literals) {
    if (operand.isNull()) {
      return Literals.nullOf(DataType.BOOL);
    }
    Set<String> keys = new HashSet<>();
    boolean anyNull = false;
    for (Node each : literals) {
      Node adapted = Literals.like(operand, each);
      requireComparable(operand.type(), adapted.type());
      Values value = adapted.run(none -> Layout.empty(DataType.NULL));
      String fault = value.faultAt(0);
      if (fault != null) {
        throw new Misfit(fault);
      }
      anyNull |= value.layout().isNull(0);
      keys.add(KeyBytes.text(List.of(value.layout()), 0));
    }
    boolean hasNull = anyNull;
    return operand.then(
        DataType.BOOL,
        values -> {
          List<Layout> column = List.of(values.layout());
          Groups distinct = Group.byValue(column);
          boolean[] found = new boolean[distinct.count()];
          for (int id = 0; id < found.length; id++) {
            found[id] = keys.contains(KeyBytes.text(column, distinct.firstRows()[id]));
          }
          Outcome outcome = Outcome.of(values);
          for (int row = 0; hasNull && row < values.length; row++) {
            if (!found[distinct.ids()[row]]) {
              outcome.setNull(row);
            }
          }
          return outcome.ofTest(row -> found[distinct.ids()[row]]);
        });
  }

  /** Throws a {@link Misfit} unless values of the two types have an order together. */
  public static void requireComparable(DataType left, DataType right) {
    Set<Kind> kinds = EnumSet.of(Kind.of(left), Kind.of(right));
    if (kinds.contains(Kind.OTHER)
        || kinds.contains(Kind.INTERVAL)
        || (kinds.size() > 1 && !kinds.equals(EnumSet.of(Kind.DATE, Kind.LOCAL_MOMENT)))) {
      throw new Misfit(
          left
              + " cannot be compared with "
              + right
              + (kinds.contains(Kind.INSTANT) && Counts.isCounted(left) && Counts.isCounted(right)
                  ? ", since only one of them has a time zone"
                  : ""));
    }
  }

  /**
   * The order of a row of one layout and a row of another, neither of them null. Their types are
   * comparable.
   */
  public static IntBinaryOperator order(Layout left, Layout right) {
    if (left instanceof BoolLayout first && right instanceof BoolLayout second) {
      return (one, other) -> Boolean.compare(first.bits.get(one), second.bits.get(other));
    } else if (Kind.of(left.type) == Kind.TEXT || Kind.of(left.type) == Kind.BYTES) {
      return (one, other) -> left.bytesOf(one).compareUnsigned(right.bytesOf(other));
    }
    var first = (FixedLayout) left;
    var second = (FixedLayout) right;
    return (one, other) -> {
      double leftBeyond = beyondNumbers(first, one);
      double rightBeyond = beyondNumbers(second, other);
      return leftBeyond != 0 || rightBeyond != 0
          ? Double.compare(leftBeyond, rightBeyond)
          : exact(first, one).compareTo(exact(second, other));
    };
  }

  private static Node of(Node first, Node second, boolean equality) {
    if (first.isNull() && second.isNull()) {
      return Literals.nullOf(DataType.BOOL);
    }
    Node left = Literals.like(second, first);
    Node right = Literals.like(first, second);
    requireComparable(left.type(), right.type());
    if (areLongs(left.type(), right.type())) {
      return left.with(right, DataType.BOOL, (one, other) -> ofLongs(one, other, equality));
    } else if (isReal(left.type()) && isReal(right.type())) {
      return left.with(right, DataType.BOOL, (one, other) -> ofReals(one, other, equality));
    }
    return left.with(
        right,
        DataType.BOOL,
        (one, other) -> {
          IntBinaryOperator order = order(one.layout(), other.layout());
          int wanted = equality ? 0 : -1;
          return Outcome.of(one, other)
              .ofTest(
                  row ->
                      Integer.signum(order.applyAsInt(row & one.mask(), row & other.mask()))
                          == wanted);
        });
  }

  private static Values ofLongs(Values first, Values second, boolean equality) {
    Outcome outcome = Outcome.of(first, second);
    long[] left = first.longs();
    long[] right = second.longs();
    int leftMask = first.mask();
    int rightMask = second.mask();
    long[] words = new long[Bitmap.wordCount(outcome.length)];
    for (int word = 0; word < words.length; word++) {
      long bits = 0;
      for (int row = word * Long.SIZE, end = row + Math.min(Long.SIZE, outcome.length - row);
          row < end;
          row++) {
        long one = left[row & leftMask];
        long other = right[row & rightMask];
        bits |= (equality ? isZero(one ^ other) : isLess(one, other)) << row;
      }
      words[word] = bits;
    }
    return outcome.ofBits(words);
  }

  private static Values ofReals(Values first, Values second, boolean equality) {
    Outcome outcome = Outcome.of(first, second);
    double[] left = first.reals();
    double[] right = second.reals();
    int leftMask = first.mask();
    int rightMask = second.mask();
    long[] words = new long[Bitmap.wordCount(outcome.length)];
    for (int word = 0; word < words.length; word++) {
      long bits = 0;
      for (int row = word * Long.SIZE, end = row + Math.min(Long.SIZE, outcome.length - row);
          row < end;
          row++) {
        long one = rank(left[row & leftMask]);
        long other = rank(right[row & rightMask]);
        bits |= (equality ? isZero(one ^ other) : isLess(one, other)) << row;
      }
      words[word] = bits;
    }
    return outcome.ofBits(words);
  }

  /** A long that sorts among other ranks as the double does among doubles. */
  public static long rank(double value) {
    long bits = Double.doubleToLongBits(value + 0.0);
    return bits ^ (bits >> (Long.SIZE - 1) >>> 1);
  }

  /** 1 if less, and otherwise 0. It avoids a branch, which a processor could not predict. */
  private static long isLess(long one, long other) {
    long difference = one - other;
    return (difference ^ ((one ^ other) & (difference ^ one))) >>> (Long.SIZE - 1);
  }

  private static long isZero(long value) {
    return (~value & (value - 1)) >>> (Long.SIZE - 1);
  }

  private static boolean areLongs(DataType left, DataType right) {
    return Counts.isCounted(left)
        ? Counts.nanosPerCount(left) == Counts.nanosPerCount(right)
        : Arithmetic.isLong(left) && Arithmetic.isLong(right);
  }

  private static boolean isReal(DataType type) {
    return type instanceof DataType.FloatingPoint
        || (type instanceof DataType.Int whole && whole.bitWidth() <= BITS_THAT_A_DOUBLE_HOLDS);
  }

  /** The row's value if it is an infinity or NaN, and otherwise 0. */
  private static double beyondNumbers(FixedLayout column, int row) {
    return column.type instanceof DataType.FloatingPoint && !Double.isFinite(column.real(row))
        ? column.real(row)
        : 0;
  }

  /** A float stands for the digits that it prints as, as in a cast. A time is in nanoseconds. */
  private static BigDecimal exact(FixedLayout column, int row) {
    return Counts.isCounted(column.type)
        ? BigDecimal.valueOf(column.bits(row))
            .multiply(BigDecimal.valueOf(Counts.nanosPerCount(column.type)))
        : Numbers.toDecimal((Number) Scalars.get(column, row));
  }
}
