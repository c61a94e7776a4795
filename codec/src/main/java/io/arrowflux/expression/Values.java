package io.arrowflux.expression;

import io.arrowflux.compute.Take;
import io.arrowflux.layout.BoolLayout;
import io.arrowflux.layout.FixedLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.NullLayout;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.schema.DataType;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What an expression gives for a batch. Values of length 1 are a constant that applies to every
 * row.
 *
 * <p>A row that could not be computed is null, and has a fault. Faults travel with their rows, so
 * that only those of results that are used become errors.
 */
public final class Values {
  public final DataType type;
  public final int length;
  public final @Nullable Bitmap validity;

  /** For each row, why it failed. Null if none did. */
  final @Nullable String @Nullable [] faults;

  // Each form is made when it is first needed, so that a chain of steps makes no needless copies.
  private @Nullable Layout layout;
  private long @Nullable [] longs;
  private double @Nullable [] reals;

  private Values(
      DataType type, int length, @Nullable Bitmap validity, @Nullable String @Nullable [] faults) {
    this.type = type;
    this.length = length;
    this.validity = validity;
    this.faults = faults;
  }

  static Values of(Layout layout) {
    return of(layout, null);
  }

  static Values of(Layout layout, @Nullable String @Nullable [] faults) {
    var values =
        new Values(
            layout.type,
            layout.length,
            layout instanceof NullLayout
                ? Bitmap.of(new long[Bitmap.wordCount(layout.length)])
                : layout.presence(),
            faults);
    values.layout = layout;
    return values;
  }

  static Values of(
      DataType type,
      long[] longs,
      @Nullable Bitmap validity,
      @Nullable String @Nullable [] faults) {
    var values = new Values(type, longs.length, validity, faults);
    values.longs = longs;
    return values;
  }

  static Values of(
      double[] reals, @Nullable Bitmap validity, @Nullable String @Nullable [] faults) {
    var values = new Values(DataType.FLOAT64, reals.length, validity, faults);
    values.reals = reals;
    return values;
  }

  /** Turns a batch's row into a row of these values, by {@code row & mask()}. */
  int mask() {
    return length == 1 ? 0 : -1;
  }

  boolean isValid(int row) {
    return validity == null || validity.get(row & mask());
  }

  @Nullable String faultAt(int row) {
    return faults == null ? null : faults[row & mask()];
  }

  /** For 64 rows from this one, a bit for each that is not null. */
  long validWord(int row) {
    return word(validity, row);
  }

  /** For 64 rows of booleans from this one, a bit for each that is true. */
  long trueWord(int row) {
    return validWord(row) & word(((BoolLayout) layout()).bits, row);
  }

  Layout layout() {
    if (layout == null) {
      layout =
          longs != null
              ? FixedLayout.of(type, validity, longs)
              : FixedLayout.ofDoubles(validity, reals());
    }
    return layout;
  }

  /** Of integers, or of counts of time. */
  long[] longs() {
    if (longs == null) {
      longs = ((FixedLayout) layout()).allBits();
    }
    return longs;
  }

  /** Of any numbers, rounded to the nearest. */
  double[] reals() {
    if (reals == null) {
      reals =
          type instanceof DataType.FloatingPoint ? ((FixedLayout) layout()).allReals() : rounded();
    }
    return reals;
  }

  /** Of an integer or a decimal that is not null. */
  BigDecimal decimal(int row) {
    return type instanceof DataType.Decimal
        ? ((FixedLayout) layout()).decimal(row & mask())
        : BigDecimal.valueOf(longs()[row & mask()]);
  }

  /** The values of these rows, in this order. */
  Values take(int[] rows) {
    @Nullable String[] own = faults;
    return of(
        Take.rows(layout(), rows),
        own == null ? null : IntStream.of(rows).mapToObj(row -> own[row]).toArray(String[]::new));
  }

  private double[] rounded() {
    double[] all = new double[length];
    if (type instanceof DataType.Decimal) {
      Arrays.setAll(all, row -> isValid(row) ? decimal(row).doubleValue() : 0);
    } else {
      long[] whole = longs();
      for (int row = 0; row < all.length; row++) {
        all[row] = (double) whole[row];
      }
    }
    return all;
  }

  private long word(@Nullable Bitmap bits, int row) {
    return bits == null ? -1 : length == 1 ? -(bits.word(0) & 1) : bits.word(row);
  }
}
