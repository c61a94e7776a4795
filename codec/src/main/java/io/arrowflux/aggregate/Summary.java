package io.arrowflux.aggregate;

import io.arrowflux.expression.Comparison;
import io.arrowflux.schema.DataType;
import io.arrowflux.value.Kind;
import io.arrowflux.value.Misfit;

/** The aggregate functions. All of them ignore nulls. */
public enum Summary {
  COUNT,
  SUM,
  MEAN,
  MIN,
  MAX,
  FIRST,
  LAST;

  /**
   * The result's type. Throws a {@link Misfit} if this function does not apply to values of the
   * type.
   */
  DataType resultOf(DataType type) {
    if (this == MIN || this == MAX) {
      Comparison.requireComparable(type, type);
    } else if ((this == SUM || this == MEAN)
        && Kind.of(type) != Kind.NUMBER
        && !(this == SUM && type instanceof DataType.Duration)) {
      throw new Misfit(type + " is no number");
    }
    return switch (this) {
      case COUNT -> DataType.INT64;
      case MEAN -> DataType.FLOAT64;
      case SUM -> sumOf(type);
      default -> type;
    };
  }

  Accumulator start(DataType type, String text) {
    if (this == COUNT) {
      return new Counting();
    } else if (this != SUM && this != MEAN) {
      return NarrowPick.takes(type) ? new NarrowPick(this, type) : new WidePick(this, type);
    } else if (type instanceof DataType.FloatingPoint) {
      return new RealSum(this == MEAN);
    }
    return type instanceof DataType.Decimal || type.equals(DataType.UINT64)
        ? new DecimalSum(resultOf(type), text)
        : new LongSum(resultOf(type), text);
  }

  private static DataType sumOf(DataType type) {
    if (type instanceof DataType.Decimal decimal) {
      return decimal.precision() > 38
          ? new DataType.Decimal(76, decimal.scale(), 256)
          : new DataType.Decimal(38, decimal.scale());
    } else if (type instanceof DataType.Int) {
      return type.equals(DataType.UINT64) ? new DataType.Decimal(38, 0) : DataType.INT64;
    }
    return type instanceof DataType.Duration ? type : DataType.FLOAT64;
  }
}
