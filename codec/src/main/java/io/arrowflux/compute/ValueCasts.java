package io.arrowflux.compute;

import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.FixedLayout;
import io.arrowflux.schema.DataType;
import io.arrowflux.value.Counts;
import io.arrowflux.value.Kind;
import io.arrowflux.value.Misfit;
import io.arrowflux.value.Texts;
import io.arrowflux.value.Times;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.function.UnaryOperator;

/** Casts single values between types that have no children, as the {@code value} package does. */
final class ValueCasts {
  private ValueCasts() {}

  /**
   * @throws ArrowException if no value of the one type could fit the other
   */
  static RowCast of(DataType from, DataType to, RoundingMode rounding) {
    RowCast cast = unguarded(from, to, rounding);
    return (source, row, target) -> {
      try {
        cast.append(source, row, target);
      } catch (Misfit misfit) {
        throw new RowCast.Failure(source, row, to, misfit.suffix());
      } catch (ArrowException e) {
        throw e.kind() == ArrowException.Kind.MISMATCH
            ? new RowCast.Failure(source, row, to, "")
            : e;
      }
    };
  }

  static ArrowException never(DataType from, DataType to, String why) {
    return ArrowException.Kind.MISMATCH.because("%s cannot be cast to %s%s", from, to, why);
  }

  /** Whether both types count the same thing from the same start, so that only the unit differs. */
  static boolean differInUnit(DataType from, DataType to) {
    Kind source = Kind.of(from);
    Kind target = Kind.of(to);
    return Counts.isCounted(from)
        && (source == target
            || (source == Kind.DATE && target == Kind.LOCAL_MOMENT)
            || (source == Kind.LOCAL_MOMENT && target == Kind.DATE));
  }

  private static RowCast unguarded(DataType from, DataType to, RoundingMode rounding) {
    Kind source = Kind.of(from);
    Kind target = Kind.of(to);
    if (!source.convertsTo(target)
        || (from instanceof DataType.FixedSizeBinary && to instanceof DataType.FixedSizeBinary)) {
      boolean zones = source.isTimestamp() && target.isTimestamp();
      throw never(from, to, zones ? ", since only one of them has a known time zone" : "");
    } else if (differInUnit(from, to)) { // counts reach further than java.time does
      return (layout, row, builder) ->
          ((FixedLayout.Builder) builder)
              .appendBits(Counts.rescale(((FixedLayout) layout).bits(row), from, to, rounding));
    }
    Scalars.Appender appender = Scalars.appender(to, rounding);
    if (isBytes(source) && isBytes(target)) {
      return source == target && !(to instanceof DataType.FixedSizeBinary)
          ? (layout, row, builder) -> builder.addBytes(layout.bytesOf(row))
          : (layout, row, builder) -> appender.append(builder, layout.bytesOf(row));
    }
    UnaryOperator<Object> step = step(from, to);
    return (layout, row, builder) -> appender.append(builder, step.apply(Scalars.get(layout, row)));
  }

  /** What a cast adds to a builder's conversions: text, and the zone of the source's type. */
  private static UnaryOperator<Object> step(DataType from, DataType to) {
    if (from instanceof DataType.Utf8) {
      return text -> Texts.parse((String) text, to);
    } else if (to instanceof DataType.Utf8) {
      return Texts::print;
    } else if (Kind.of(from) == Kind.INSTANT) {
      ZoneId zone = zoneOf((DataType.Timestamp) from, from, to);
      return instant -> Times.inZone((Instant) instant, zone);
    } else if (Kind.of(to) == Kind.INSTANT) {
      var unused = zoneOf((DataType.Timestamp) to, from, to);
    }
    return value -> value;
  }

  private static ZoneId zoneOf(DataType.Timestamp type, DataType from, DataType to) {
    try {
      return type.zone().orElseThrow();
    } catch (DateTimeException unknown) {
      throw never(from, to, ", since java.time does not know that zone");
    }
  }

  private static boolean isBytes(Kind kind) {
    return kind == Kind.TEXT || kind == Kind.BYTES;
  }
}
