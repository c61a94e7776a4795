package io.arrowflux;

import io.arrowflux.aggregate.Plan;
import io.arrowflux.aggregate.Summary;
import io.arrowflux.column.Expr;
import io.arrowflux.column.Layouts;
import java.util.Objects;

/**
 * A value to compute for each key. Aggregates skip nulls. If a key has no values, a count is 0 and
 * any other aggregate is null. The result's column is named like {@code price_max}, unless {@link
 * #as} names it.
 */
public final class Aggregate {
  final Plan.Wanted wanted;

  private Aggregate(Plan.Wanted wanted) {
    this.wanted = wanted;
  }

  /** The number of rows, under the name {@code count}. */
  public static Aggregate count() {
    return count(Expr.lit(true)).as("count");
  }

  /** The number of values that are not null. */
  public static Aggregate count(String column) {
    return count(Expr.col(column)).as(column + "_count");
  }

  /** See {@link #count(String)}. */
  public static Aggregate count(Expr value) {
    return of(Summary.COUNT, value);
  }

  /**
   * The sum: an int64 for integers, a float64 for floats, and 38 digits for decimals. An overflow
   * is an error.
   */
  public static Aggregate sum(String column) {
    return sum(Expr.col(column)).as(column + "_sum");
  }

  /** See {@link #sum(String)}. */
  public static Aggregate sum(Expr value) {
    return of(Summary.SUM, value);
  }

  /** The mean, as a float64. */
  public static Aggregate mean(String column) {
    return mean(Expr.col(column)).as(column + "_mean");
  }

  /** See {@link #mean(String)}. */
  public static Aggregate mean(Expr value) {
    return of(Summary.MEAN, value);
  }

  /** The least value. */
  public static Aggregate min(String column) {
    return min(Expr.col(column)).as(column + "_min");
  }

  /** See {@link #min(String)}. */
  public static Aggregate min(Expr value) {
    return of(Summary.MIN, value);
  }

  /** The greatest value. NaN is above all numbers. */
  public static Aggregate max(String column) {
    return max(Expr.col(column)).as(column + "_max");
  }

  /** See {@link #max(String)}. */
  public static Aggregate max(Expr value) {
    return of(Summary.MAX, value);
  }

  /**
   * The first value. In a window, the earliest event time decides. Without a window, or among equal
   * times, the order of the rows decides.
   */
  public static Aggregate first(String column) {
    return first(Expr.col(column)).as(column + "_first");
  }

  /** See {@link #first(String)}. */
  public static Aggregate first(Expr value) {
    return of(Summary.FIRST, value);
  }

  /** The last value, in the order of {@link #first(String)}. */
  public static Aggregate last(String column) {
    return last(Expr.col(column)).as(column + "_last");
  }

  /** See {@link #last(String)}. */
  public static Aggregate last(Expr value) {
    return of(Summary.LAST, value);
  }

  /** This aggregate, with the given name for its result column. */
  public Aggregate as(String name) {
    return new Aggregate(
        new Plan.Wanted(Objects.requireNonNull(name, "name"), wanted.summary(), wanted.input()));
  }

  @Override
  public String toString() {
    return wanted.text();
  }

  private static Aggregate of(Summary summary, Expr value) {
    var unnamed = new Aggregate(new Plan.Wanted("", summary, Layouts.of(value)));
    return unnamed.as(unnamed.toString());
  }
}
