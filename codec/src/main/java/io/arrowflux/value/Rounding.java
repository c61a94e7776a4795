package io.arrowflux.value;

import java.math.RoundingMode;

/** Rounds quotients of longs. {@link RoundingMode#UNNECESSARY} stands for "exact, or an error". */
public final class Rounding {
  private Rounding() {}

  public static long divide(long dividend, long divisor, RoundingMode mode) {
    long floor = Math.floorDiv(dividend, divisor);
    return floor + step(floor, Math.floorMod(dividend, divisor), divisor, mode, dividend < 0);
  }

  /**
   * What to add to a quotient that was rounded toward negative infinity: 0 or 1.
   *
   * @param negative whether "down" means the greater value. It never does for a point in time,
   *     whose count is negative only because it lies before 1970
   */
  public static int step(
      long floor, long remainder, long divisor, RoundingMode mode, boolean negative) {
    if (remainder == 0) {
      return 0;
    }
    int half = Long.compare(remainder, divisor - remainder);
    boolean greater =
        switch (mode) {
          case UNNECESSARY -> throw Misfit.needsRounding();
          case FLOOR -> false;
          case CEILING -> true;
          case DOWN -> negative;
          case UP -> !negative;
          case HALF_DOWN -> half == 0 ? negative : half > 0;
          case HALF_UP -> half == 0 ? !negative : half > 0;
          case HALF_EVEN -> half == 0 ? (floor & 1) != 0 : half > 0;
        };
    return greater ? 1 : 0;
  }
}
