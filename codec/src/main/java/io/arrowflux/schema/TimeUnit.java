package io.arrowflux.schema;

/** What a time, timestamp or duration counts. */
public enum TimeUnit {
  /** Seconds. */
  SECOND(1, "s"),
  /** Thousandths of a second. */
  MILLISECOND(1_000, "ms"),
  /** Millionths of a second. */
  MICROSECOND(1_000_000, "us"),
  /** Billionths of a second. */
  NANOSECOND(1_000_000_000, "ns");

  private final long perSecond;
  final String symbol;

  TimeUnit(long perSecond, String symbol) {
    this.perSecond = perSecond;
    this.symbol = symbol;
  }

  /** How many of this unit make a second. */
  public long perSecond() {
    return perSecond;
  }
}
