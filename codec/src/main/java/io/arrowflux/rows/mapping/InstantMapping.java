package io.arrowflux.rows.mapping;

import static io.arrowflux.error.ArrowException.Kind.MISMATCH;

import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.TimeUnit;
import io.arrowflux.value.Times;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Instant, OffsetDateTime and ZonedDateTime.
 *
 * @param assumedZone in which a column without a zone is read, if the user named one
 */
record InstantMapping(
    Class<?> javaType,
    DataType.Timestamp type,
    @Nullable ZoneId assumedZone,
    Function<ZonedDateTime, Object> convert)
    implements Mapping {
  private static final long NANOS_PER_SECOND = 1_000_000_000;

  static Mapping of(
      Class<?> javaType, Overrides overrides, Function<ZonedDateTime, Object> convert) {
    var named = new DataType.Timestamp(overrides.unit(), overrides.zone());
    ZoneId zone = named.zone().orElse(null);
    boolean utc = zone == null || zone.normalized().equals(ZoneOffset.UTC);
    return new InstantMapping(
        javaType,
        utc ? new DataType.Timestamp(overrides.unit(), "UTC") : named.normalized(),
        zone,
        convert);
  }

  /** Reads timestamps in the zone that their type names. */
  static ValueReader zoned(
      DataType.Timestamp found, Class<?> javaType, Function<ZonedDateTime, Object> convert) {
    ZoneId zone = zoneOf(found);
    return ValueReader.converting(
        javaType, instant -> convert.apply(Times.inZone((Instant) instant, zone)));
  }

  @Override
  public long append(ColumnBuilder column, Object value) {
    // A fast path for the commonest timestamps, which avoids the builder's divisions by a variable
    // unit.
    if (type.unit() == TimeUnit.NANOSECOND
        && value instanceof Instant instant
        && Math.abs(instant.getEpochSecond()) < Long.MAX_VALUE / NANOS_PER_SECOND) {
      column.appendLong(instant.getEpochSecond() * NANOS_PER_SECOND + instant.getNano());
      return Long.BYTES;
    }
    return TemporalMapping.appendInUnit(type, column, value);
  }

  @Override
  public @Nullable ValueReader reader(Field field) {
    DataType found = field.type();
    if (found instanceof DataType.Timestamp timestamp && !timestamp.timezone().isEmpty()) {
      return javaType == Instant.class
          ? instants(timestamp.unit())
          : zoned(timestamp, javaType, convert);
    }
    UnaryOperator<Object> inZone = value -> convert.apply(Times.toZoned(value, assumedZone));
    if (found instanceof DataType.Utf8) {
      return ValueReader.converting(javaType, inZone);
    }
    return assumedZone == null ? null : TemporalMapping.wallClock(found, javaType, inZone);
  }

  @Override
  public String advice(DataType found) {
    return found instanceof DataType.Timestamp || found instanceof DataType.Date
        ? ", since it has no time zone; use LocalDateTime, or add @ArrowField(zone = \"UTC\")"
        : "";
  }

  private static ValueReader instants(TimeUnit unit) {
    return unit == TimeUnit.NANOSECOND
        ? (column, row, heap) -> Instant.ofEpochSecond(0, column.getLong(row))
        : ValueReader.natural();
  }

  private static ZoneId zoneOf(DataType.Timestamp type) {
    try {
      return type.zone().orElseThrow();
    } catch (DateTimeException e) {
      throw MISMATCH.because("java.time does not know the zone of %s; use Instant", type);
    }
  }
}
