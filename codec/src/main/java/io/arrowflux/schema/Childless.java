package io.arrowflux.schema;

import java.util.List;

/**
 * A type with no fields nested in it. The default method is here and not on {@link DataType}:
 * there, initialising a record would also initialise that interface's constants, and two threads
 * could deadlock.
 */
sealed interface Childless extends DataType
    permits DataType.Null,
        DataType.Bool,
        DataType.Int,
        DataType.FloatingPoint,
        DataType.Decimal,
        DataType.Date,
        DataType.Time,
        DataType.Timestamp,
        DataType.Duration,
        DataType.Interval,
        DataType.Utf8,
        DataType.Binary,
        DataType.FixedSizeBinary,
        DataType.Dictionary {
  @Override
  default List<Field> children() {
    return List.of();
  }
}
