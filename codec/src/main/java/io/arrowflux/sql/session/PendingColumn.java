package io.arrowflux.sql.session;

import io.arrowflux.column.Column;
import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.schema.Field;
import io.arrowflux.sql.dialect.Reading;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The values of one column that were read for the next batch. */
public final class PendingColumn {
  private Reading reading;
  private ColumnBuilder builder;

  /**
   * The values as the driver gave them, kept until the column's type has been inferred from them.
   */
  private @Nullable List<@Nullable Object> undecided;

  PendingColumn(Reading reading) {
    this.reading = reading;
    builder = ColumnBuilder.of(reading.field().type());
    undecided = reading.inference() == null ? null : new ArrayList<>();
  }

  /** The builder, for appending primitives that need no conversion and no boxing. */
  public ColumnBuilder builder() {
    return builder;
  }

  /** Appends a value as a driver gave it, and returns about how many bytes it takes. */
  public long append(@Nullable Object given) {
    if (undecided != null) {
      undecided.add(given);
    } else {
      builder.append(given == null ? null : reading.conversion().apply(given));
    }
    return sizeOf(given);
  }

  Field field() {
    return reading.field();
  }

  boolean isUndecided() {
    return undecided != null;
  }

  /** Fixes the type, and returns the values that are yet to be appended under it. */
  List<@Nullable Object> decide(boolean all) {
    List<@Nullable Object> values = undecided;
    Reading.Inference inference = reading.inference();
    if (values == null || inference == null) {
      return List.of();
    }
    reading =
        inference.decide(
            values.stream().filter(Objects::nonNull).map(Object.class::cast).toList(), all);
    builder = ColumnBuilder.of(reading.field().type());
    undecided = null;
    return values;
  }

  /**
   * Builds the column and starts a new one. If the last row failed in another column, its value is
   * cut off here.
   */
  Column take(int rows) {
    Column built = builder.build();
    builder = ColumnBuilder.of(built.type()).reserve(rows);
    return built.length() == rows ? built : built.slice(0, rows);
  }

  private static long sizeOf(@Nullable Object value) {
    long size = Long.BYTES;
    if (value instanceof String text) {
      size += text.length();
    } else if (value instanceof byte[] bytes) {
      size += bytes.length;
    } else if (value instanceof ByteBuffer bytes) {
      size += bytes.remaining();
    } else if (value instanceof Object[] elements) {
      for (Object element : elements) {
        size += sizeOf(element);
      }
    }
    return size;
  }
}
