package io.arrowflux.rows.mapping;

import io.arrowflux.column.Column;
import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.column.StructColumn;
import io.arrowflux.column.UnionColumn;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Extension;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A field's {@link Column#get natural values}, for rows that have no class. Unlike a column's own,
 * they know the extension types, and are copies that keep no batch alive.
 *
 * @param type the field's, less any dictionary or runs
 */
record NaturalMapping(DataType type, @Nullable Extension extension, List<Slot> children)
    implements Mapping {
  private static final Map<Class<?>, Class<?>> OTHER_CLASSES =
      Map.of(
          DataType.Bool.class, Boolean.class,
          DataType.Decimal.class, BigDecimal.class,
          DataType.Date.class, LocalDate.class,
          DataType.Time.class, LocalTime.class,
          DataType.Duration.class, Duration.class,
          DataType.Utf8.class, String.class,
          DataType.Binary.class, byte[].class,
          DataType.FixedSizeBinary.class, byte[].class);

  static Slot slot(Field field) {
    return new Slot(Field.nullable(field.name(), field.type()), Object.class, of(field));
  }

  private static NaturalMapping of(Field field) {
    DataType type = field.type();
    if (type instanceof DataType.Dictionary encoded) {
      return of(field.withType(encoded.values()));
    } else if (type instanceof DataType.RunEndEncoded encoded) {
      return of(encoded.values());
    }
    List<Field> children =
        (type instanceof DataType.MapOf map ? map.entries().type() : type).children();
    return new NaturalMapping(
        type, field.extension().orElse(null), children.stream().map(NaturalMapping::slot).toList());
  }

  @Override
  public long append(ColumnBuilder column, Object value) {
    column.append(stored(value));
    return sizeOf(value);
  }

  @Override
  public @Nullable ValueReader reader(Field field) {
    DataType found = field.type();
    if (Extension.UUID.equals(extension)) {
      return new UuidMapping().reader(field);
    } else if (Extension.BOOL8.equals(extension)) {
      return new BooleanMapping(true).reader(field);
    } else if (type instanceof DataType.MapOf) {
      return new MapMapping(children.get(0), children.get(1), Collections::unmodifiableMap)
          .reader(field);
    } else if (CollectionMapping.elementsOf(type) != null) {
      return new CollectionMapping(children.get(0), Collections::unmodifiableList).reader(field);
    } else if (type instanceof DataType.Struct && found instanceof DataType.Struct) {
      return MapBinding.reader(
              Schema.of(type.children()),
              Schema.of(found.children()),
              (struct, position) -> ((StructColumn) struct).child(position))
          ::read;
    } else if (type instanceof DataType.Union && found.equals(type)) {
      return variants();
    }
    Class<?> natural = naturalClass();
    if (found.equals(type) && natural != String.class && natural != byte[].class) {
      return ValueReader.natural();
    }
    return natural == null ? null : Mappings.of(natural).reader(field);
  }

  @Override
  public String advice(DataType found) {
    return " of " + type;
  }

  private ValueReader variants() {
    List<SlotReader> readers =
        IntStream.range(0, children.size())
            .mapToObj(i -> children.get(i).bind(type.children().get(i)))
            .toList();
    return (column, row, heap) -> {
      var union = (UnionColumn) column;
      int child = union.childIndex(row);
      return Objects.requireNonNull(
          readers.get(child).read(union.child(child), union.childRow(row), heap));
    };
  }

  private @Nullable Class<?> naturalClass() {
    if (type instanceof DataType.Int integer) {
      int bits = integer.bitWidth() + (integer.signed() ? 0 : 1);
      return bits <= Integer.SIZE
          ? Integer.class
          : bits <= Long.SIZE ? Long.class : BigInteger.class;
    } else if (type instanceof DataType.FloatingPoint number) {
      return number.bitWidth() == Double.SIZE ? Double.class : Float.class;
    } else if (type instanceof DataType.Timestamp timestamp) {
      return timestamp.timezone().isEmpty() ? LocalDateTime.class : Instant.class;
    }
    return OTHER_CLASSES.get(type.getClass());
  }

  /** The value as a builder takes it. What does not suit is left for the builder to refuse. */
  private @Nullable Object stored(@Nullable Object value) {
    if (value instanceof UUID id && Extension.UUID.equals(extension)) {
      return UuidMapping.toBytes(id);
    } else if (value instanceof Boolean flag && Extension.BOOL8.equals(extension)) {
      return flag ? 1 : 0;
    } else if (children.isEmpty() || type instanceof DataType.Union) {
      return value;
    } else if (value instanceof Map<?, ?> map && type instanceof DataType.Struct) {
      Map<Object, @Nullable Object> byName = new LinkedHashMap<>(map);
      for (int i = 0; i < children.size(); i++) {
        NaturalMapping child = child(i);
        byName.computeIfPresent(children.get(i).field().name(), (name, own) -> child.stored(own));
      }
      return byName;
    } else if (value instanceof Map<?, ?> map && type instanceof DataType.MapOf) {
      return map.entrySet().stream()
          .map(
              entry ->
                  Arrays.asList(child(0).stored(entry.getKey()), child(1).stored(entry.getValue())))
          .toList();
    } else if (value instanceof Collection<?> elements
        && children.size() == 1
        && !(type instanceof DataType.Struct)) {
      return elements.stream().map(child(0)::stored).toList();
    }
    return value;
  }

  private NaturalMapping child(int index) {
    return (NaturalMapping) children.get(index).mapping();
  }

  private static long sizeOf(@Nullable Object value) {
    if (value instanceof CharSequence text) {
      return (long) Integer.BYTES + text.length();
    } else if (value instanceof Number || value == null) {
      return Long.BYTES;
    } else if (value instanceof Map<?, ?> map) {
      return sizeOf(map.keySet()) + sizeOf(map.values());
    } else if (value instanceof Collection<?> elements) {
      return Integer.BYTES + elements.stream().mapToLong(NaturalMapping::sizeOf).sum();
    } else if (value instanceof UnionColumn.Variant variant) {
      return sizeOf(variant.value());
    }
    return value.getClass().isArray()
        ? (long) Array.getLength(value) * (value instanceof byte[] ? 1 : Long.BYTES)
        : Long.BYTES;
  }
}
