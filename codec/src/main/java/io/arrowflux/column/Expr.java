package io.arrowflux.column;

import io.arrowflux.error.ArrowException;
import io.arrowflux.expression.Arithmetic;
import io.arrowflux.expression.Casts;
import io.arrowflux.expression.Choice;
import io.arrowflux.expression.Comparison;
import io.arrowflux.expression.Logic;
import io.arrowflux.expression.Node;
import io.arrowflux.expression.Signs;
import io.arrowflux.expression.Term;
import io.arrowflux.expression.TextTests;
import io.arrowflux.expression.Truncation;
import io.arrowflux.schema.DataType;
import io.arrowflux.value.Numbers;
import java.math.RoundingMode;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A computation over the columns of a row, for {@code filter}, {@code withColumn} and aggregates.
 * It is immutable, and is checked against a schema when it is used.
 *
 * <pre>{@code
 * Expr large = col("qty").times(col("price")).gt(500_000);
 * }</pre>
 *
 * <p>An operand of the type Object is another expression or a {@linkplain #lit literal}. Nulls
 * follow SQL. Integers and decimals are exact: an overflow or a division by zero is an {@link
 * ArrowException} that names the row, but only in a row whose result is used.
 */
public final class Expr {
  final Term term;

  private interface Binary {
    Node of(Node left, Node right, String text);
  }

  private Expr(Term term) {
    this.term = term;
  }

  /** The column of this name. */
  public static Expr col(String name) {
    return new Expr(Term.column(Objects.requireNonNull(name, "name")));
  }

  /**
   * A null, boolean, number, text, byte array, java.time value or Duration. The literal takes the
   * type of the other operand if that type holds it exactly. If the other operand is a time, the
   * literal may be ISO 8601 text.
   */
  public static Expr lit(@Nullable Object value) {
    return value instanceof Expr expression ? expression : new Expr(Term.literal(value));
  }

  /** The first operand that is not null. */
  public static Expr coalesce(Expr first, @Nullable Object... others) {
    List<Term> operands =
        Stream.concat(
                Stream.of(first.term), termsOf(others == null ? new Object[1] : others).stream())
            .toList();
    return new Expr(Term.of("coalesce" + listed(operands), operands, Choice::coalesce));
  }

  /** Starts a choice: {@code when(test).then(a).when(other).then(b).otherwise(c)}. */
  public static When when(Expr test) {
    return new When(List.of(test.term));
  }

  /** Equal. NaN equals itself, and the two zeros are equal. */
  public Expr eq(@Nullable Object other) {
    return infix("=", other, (left, right, text) -> Comparison.equal(left, right));
  }

  /** Not equal. */
  public Expr ne(@Nullable Object other) {
    return infix("!=", other, (left, right, text) -> Logic.not(Comparison.equal(left, right)));
  }

  /** Less. Text goes by code point, and NaN is above all numbers. */
  public Expr lt(@Nullable Object other) {
    return infix("<", other, (left, right, text) -> Comparison.less(left, right));
  }

  /** Less or equal. */
  public Expr le(@Nullable Object other) {
    return infix("<=", other, (left, right, text) -> Logic.not(Comparison.greater(left, right)));
  }

  /** Greater. */
  public Expr gt(@Nullable Object other) {
    return infix(">", other, (left, right, text) -> Comparison.greater(left, right));
  }

  /** Greater or equal. */
  public Expr ge(@Nullable Object other) {
    return infix(">=", other, (left, right, text) -> Logic.not(Comparison.less(left, right)));
  }

  /** The sum of two numbers, or a time that is later by a duration. */
  public Expr plus(@Nullable Object other) {
    return infix("+", other, (left, right, text) -> Arithmetic.PLUS.of(left, right, text));
  }

  /** The difference of two numbers or times, or a time that is earlier by a duration. */
  public Expr minus(@Nullable Object other) {
    return infix("-", other, (left, right, text) -> Arithmetic.MINUS.of(left, right, text));
  }

  /** The product. */
  public Expr times(@Nullable Object other) {
    return infix("*", other, (left, right, text) -> Arithmetic.TIMES.of(left, right, text));
  }

  /** The quotient, as a float64. */
  public Expr dividedBy(@Nullable Object other) {
    return infix("/", other, (left, right, text) -> Arithmetic.DIVIDED_BY.of(left, right, text));
  }

  /**
   * The quotient of integers or decimals, as a decimal with {@code scale} digits after the point.
   */
  public Expr dividedBy(@Nullable Object other, int scale, RoundingMode rounding) {
    Object exact =
        (other instanceof Double || other instanceof Float)
                && Double.isFinite(((Number) other).doubleValue())
            ? Numbers.toDecimal((Number) other)
            : other;
    return infix(
        "/", exact, (left, right, text) -> Arithmetic.divide(left, right, scale, rounding, text));
  }

  /** The remainder, which has the sign of this number. */
  public Expr mod(@Nullable Object other) {
    return infix("%", other, (left, right, text) -> Arithmetic.REMAINDER.of(left, right, text));
  }

  /** A number or a duration with the other sign. */
  public Expr negate() {
    return new Expr(
        Term.of(
            "-" + this, List.of(term), (operands, text) -> Signs.negate(operands.get(0), text)));
  }

  /** A number or a duration without its sign. */
  public Expr abs() {
    return call("abs", null, Signs::abs);
  }

  /** False if either is false, even if the other is null or fails. */
  public Expr and(Expr other) {
    return infix("and", other, (left, right, text) -> Logic.and(left, right));
  }

  /** True if either is true, even if the other is null or fails. */
  public Expr or(Expr other) {
    return infix("or", other, (left, right, text) -> Logic.or(left, right));
  }

  /** Logical negation. The negation of null is null. */
  public Expr not() {
    return call("not", null, (operand, text) -> Logic.not(operand));
  }

  /** Whether this is null. A NaN is not. */
  public Expr isNull() {
    return call("isNull", null, (operand, text) -> Logic.isNull(operand));
  }

  /** Whether this is not null. */
  public Expr isNotNull() {
    return call("isNotNull", null, (operand, text) -> Logic.not(Logic.isNull(operand)));
  }

  /** Whether this equals one of some literals. */
  public Expr in(@Nullable Object... literals) {
    return in(literals == null ? Collections.singleton(null) : Arrays.asList(literals));
  }

  /** Whether this equals one of some literals, of which there may be many. */
  public Expr in(Collection<? extends @Nullable Object> literals) {
    List<Term> wanted = termsOf(literals.toArray());
    if (wanted.stream().anyMatch(each -> !each.columns().isEmpty())) {
      throw new IllegalArgumentException("in takes literals; compare columns with eq");
    }
    return new Expr(
        Term.of(
            "(" + this + " in " + listed(wanted) + ")",
            Stream.concat(Stream.of(term), wanted.stream()).toList(),
            (operands, text) ->
                Comparison.in(operands.get(0), operands.subList(1, operands.size()))));
  }

  /** Whether this lies from {@code low} to {@code high}, both included. */
  public Expr between(@Nullable Object low, @Nullable Object high) {
    return ge(low).and(le(high));
  }

  /** These values in another type, by the exact rules of {@link Column#cast}. */
  public Expr cast(DataType type) {
    return cast(type, RoundingMode.UNNECESSARY);
  }

  /** As {@link #cast(DataType)}, and rounds where digits would be lost. */
  public Expr cast(DataType type, RoundingMode rounding) {
    return call("cast", type, (operand, text) -> Casts.to(type, rounding, operand, text));
  }

  /** A field of a struct. It is null where the struct is. */
  public Expr field(String name) {
    return new Expr(
        Term.of(
            this + "." + col(name),
            List.of(term),
            (operands, text) -> Casts.field(operands.get(0), name)));
  }

  /** Whether this text starts with another. */
  public Expr startsWith(String text) {
    return call("startsWith", lit(text), (operand, whole) -> TextTests.startsWith(operand, text));
  }

  /** Whether this text ends with another. */
  public Expr endsWith(String text) {
    return call("endsWith", lit(text), (operand, whole) -> TextTests.endsWith(operand, text));
  }

  /** Whether this text has another in it. */
  public Expr contains(String text) {
    return call("contains", lit(text), (operand, whole) -> TextTests.contains(operand, text));
  }

  /** SQL's test: % stands for any text and _ for one character, unless a backslash comes before. */
  public Expr like(String pattern) {
    return call("like", lit(pattern), (operand, whole) -> TextTests.like(operand, pattern));
  }

  /** Whether a regular expression matches this whole text. */
  public Expr matches(Pattern pattern) {
    return call(
        "matches",
        lit(pattern.toString()),
        (operand, whole) -> TextTests.matches(operand, pattern));
  }

  /**
   * The start of the second, minute, hour, day, week, month or year of a timestamp or date, by the
   * clocks of its own zone. A week starts on Monday.
   */
  public Expr truncate(ChronoUnit unit) {
    return call("truncate", unit, (operand, text) -> Truncation.of(operand, unit, null, text));
  }

  /**
   * As {@link #truncate(ChronoUnit)}, by the clocks of this zone. The timestamp must have a zone.
   */
  public Expr truncate(ChronoUnit unit, ZoneId zone) {
    return call(
        "truncate",
        unit + ", " + zone,
        (operand, text) -> Truncation.of(operand, unit, zone, text));
  }

  /** The expression as errors show it. */
  @Override
  public String toString() {
    return term.text();
  }

  private Expr infix(String symbol, @Nullable Object other, Binary step) {
    Term right = lit(other).term;
    return new Expr(
        Term.of(
            "(" + this + " " + symbol + " " + right.text() + ")",
            List.of(term, right),
            (operands, text) -> step.of(operands.get(0), operands.get(1), text)));
  }

  private Expr call(String name, @Nullable Object argument, BiFunction<Node, String, Node> step) {
    String text = name + "(" + this + (argument == null ? "" : ", " + argument) + ")";
    return new Expr(
        Term.of(text, List.of(term), (operands, whole) -> step.apply(operands.get(0), whole)));
  }

  private static List<Term> termsOf(@Nullable Object[] operands) {
    return Stream.of(operands).map(each -> lit(each).term).toList();
  }

  private static String listed(List<Term> terms) {
    return terms.stream().map(Term::text).collect(Collectors.joining(", ", "(", ")"));
  }

  private static List<Term> followedBy(List<Term> terms, @Nullable Object next) {
    return Stream.concat(terms.stream(), Stream.of(lit(next).term)).toList();
  }

  /** A choice whose last test has no result yet. */
  public static final class When {
    private final List<Term> parts;

    private When(List<Term> parts) {
      this.parts = parts;
    }

    /** The result for the rows in which this test is the first that is true. */
    public Then then(@Nullable Object result) {
      return new Then(followedBy(parts, result));
    }
  }

  /** A choice that goes on with a further test, or ends. */
  public static final class Then {
    private final List<Term> parts;

    private Then(List<Term> parts) {
      this.parts = parts;
    }

    /** A further test. */
    public When when(Expr test) {
      return new When(followedBy(parts, test));
    }

    /** The result for all other rows, which may be null. */
    public Expr otherwise(@Nullable Object result) {
      List<Term> all = followedBy(parts, result);
      var text = new StringBuilder("(");
      for (int i = 0; i < parts.size(); i += 2) {
        text.append("when ")
            .append(parts.get(i).text())
            .append(" then ")
            .append(parts.get(i + 1).text())
            .append(' ');
      }
      return new Expr(
          Term.of(text + "otherwise " + all.get(parts.size()).text() + ")", all, Choice::when));
    }
  }
}
