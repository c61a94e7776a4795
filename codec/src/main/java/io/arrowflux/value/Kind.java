package io.arrowflux.value;

import io.arrowflux.schema.DataType;

/** What the values of a type mean, whatever their width, unit or layout. */
public enum Kind {
  BOOLEAN,
  NUMBER,
  TEXT,
  BYTES,
  DATE,
  TIME,
  /** A timestamp without a zone. */
  LOCAL_MOMENT,
  /** A timestamp with a zone. */
  INSTANT,
  DURATION,
  INTERVAL,
  /** Nulls, nested values and encodings, which convert through their parts. */
  OTHER;

  /** A peer may declare any scale, and computing ten to a huge power would take far too long. */
  private static final int LARGEST_SCALE = 1000;

  public static Kind of(DataType type) {
    if (type instanceof DataType.Int || type instanceof DataType.FloatingPoint) {
      return NUMBER;
    } else if (type instanceof DataType.Decimal decimal) {
      return Math.abs((long) decimal.scale()) <= LARGEST_SCALE ? NUMBER : OTHER;
    } else if (type instanceof DataType.Utf8) {
      return TEXT;
    } else if (type instanceof DataType.Binary || type instanceof DataType.FixedSizeBinary) {
      return BYTES;
    } else if (type instanceof DataType.Timestamp timestamp) {
      return timestamp.timezone().isEmpty() ? LOCAL_MOMENT : INSTANT;
    } else if (type instanceof DataType.Date) {
      return DATE;
    } else if (type instanceof DataType.Time) {
      return TIME;
    } else if (type instanceof DataType.Duration) {
      return DURATION;
    } else if (type instanceof DataType.Interval) {
      return INTERVAL;
    }
    return type instanceof DataType.Bool ? BOOLEAN : OTHER;
  }

  /** Whether any value of this kind could become one of the other. */
  public boolean convertsTo(Kind other) {
    if (this == OTHER || other == OTHER) {
      return false;
    }
    return this == other
        || this == TEXT
        || other == TEXT
        || (this == DATE && other.isTimestamp())
        || (other == DATE && isTimestamp())
        || (isLength() && other.isLength());
  }

  public boolean isTimestamp() {
    return this == LOCAL_MOMENT || this == INSTANT;
  }

  private boolean isLength() {
    return this == DURATION || this == INTERVAL;
  }
}
