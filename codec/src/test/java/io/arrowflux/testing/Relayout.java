package io.arrowflux.testing;

import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.schema.TimeUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Seeded random types that hold all the values of a given one, in other layouts. */
public record Relayout(Random random) {
  public Schema of(Schema schema) {
    return Schema.of(shuffled(schema.fields()));
  }

  private List<Field> shuffled(List<Field> fields) {
    List<Field> changed = new ArrayList<>(fields.stream().map(this::of).toList());
    Collections.shuffle(changed, random);
    return changed;
  }

  private Field of(Field field) {
    DataType plain = plain(field.type());
    boolean encodable = field.nullable() && !(plain instanceof DataType.Null);
    return field.withType(
        switch (encodable ? random.nextInt(6) : -1) {
          case 0 -> DataType.dictionaryOf(DataType.UINT32, plain);
          case 1 -> DataType.runsOf(DataType.INT64, plain);
          default -> plain;
        });
  }

  private DataType plain(DataType type) {
    DataType.Storage storage = Sample.pick(random, List.of(DataType.Storage.values()));
    if (type instanceof DataType.Dictionary encoded) {
      return plain(encoded.values());
    } else if (type instanceof DataType.RunEndEncoded runs) {
      return plain(runs.values().type());
    } else if (type instanceof DataType.Utf8) {
      return new DataType.Utf8(storage);
    } else if (type instanceof DataType.Binary || type instanceof DataType.FixedSizeBinary) {
      return new DataType.Binary(storage);
    } else if (type instanceof DataType.Int integer) {
      return integer.bitWidth() == Long.SIZE
          ? new DataType.Decimal(25, 2)
          : Sample.pick(random, List.of(DataType.INT64, DataType.FLOAT64));
    } else if (type instanceof DataType.FloatingPoint) {
      return DataType.FLOAT64;
    } else if (type instanceof DataType.Decimal decimal && decimal.precision() < 70) {
      return new DataType.Decimal(76, decimal.scale() + 3, 256);
    } else if (type instanceof DataType.Date) {
      return new DataType.Timestamp(TimeUnit.MILLISECOND, "");
    } else if (type instanceof DataType.Timestamp timestamp) {
      return new DataType.Timestamp(
          TimeUnit.NANOSECOND, timestamp.timezone().isEmpty() ? "" : "UTC");
    } else if (type instanceof DataType.Time) {
      return new DataType.Time(TimeUnit.NANOSECOND);
    } else if (type instanceof DataType.Duration) {
      return new DataType.Duration(TimeUnit.NANOSECOND);
    } else if (type instanceof DataType.Interval) {
      return new DataType.Interval(DataType.Interval.Unit.MONTH_DAY_NANO);
    }
    return nested(type);
  }

  private DataType nested(DataType type) {
    if (type instanceof DataType.Struct) {
      return new DataType.Struct(type.children().stream().map(this::of).toList());
    } else if (type instanceof DataType.Union union) {
      return new DataType.Union(!union.dense(), type.children().stream().map(this::of).toList());
    } else if (type instanceof DataType.MapOf map) {
      return DataType.mapOf(plain(map.key().type()), of(map.value()).type());
    } else if (type.children().isEmpty()) {
      return type;
    }
    Field element = of(type.children().get(0)).withName("element");
    return random.nextBoolean()
        ? new DataType.ListOf(element, random.nextBoolean())
        : new DataType.ListView(element, random.nextBoolean());
  }
}
