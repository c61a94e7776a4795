package io.arrowflux.rows.mapping;

import static io.arrowflux.error.ArrowException.Kind.MISMATCH;
import static java.lang.invoke.MethodType.methodType;

import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.column.DictionaryColumn;
import io.arrowflux.column.RunEndColumn;
import io.arrowflux.error.ArrowException;
import io.arrowflux.rows.reflect.Handles;
import io.arrowflux.rows.reflect.JavaType;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * A place for values: a component, a collection's elements, or a map's keys or values. It adds to a
 * {@link Mapping} what is the same for all types: nulls, encodings, and the field's name in errors.
 */
record Slot(Field field, Class<?> javaType, Mapping mapping) {
  static Slot of(String name, JavaType type, Mapping mapping) {
    boolean nullable = type.nullable() || mapping.absent() != null;
    return new Slot(
        new Field(name, mapping.type(), nullable, mapping.metadata()), type.raw(), mapping);
  }

  /** Appends a value, and returns about how many bytes it took. */
  long append(ColumnBuilder column, @Nullable Object value) {
    if (value == null) {
      column.appendNull();
      return Long.BYTES;
    }
    try {
      return mapping.append(column, value);
    } catch (ArrowException e) {
      boolean namedByBuilder = field.type().children().isEmpty() && !e.fieldPath().isEmpty();
      throw namedByBuilder ? e : e.inField(field.name());
    }
  }

  long append(ColumnBuilder column, long value) {
    column.appendLong(value);
    return Long.BYTES;
  }

  long append(ColumnBuilder column, double value) {
    column.appendDouble(value);
    return Double.BYTES;
  }

  long append(ColumnBuilder column, boolean value) {
    column.appendBoolean(value);
    return 1;
  }

  /** The {@code append} that suits the Java type, as a handle that takes exactly that type. */
  MethodHandle appender() {
    Class<?> carrier =
        javaType == boolean.class && field.type().equals(DataType.BOOL) ? javaType : carrier();
    return Handles.virtual(
            MethodHandles.lookup(), Slot.class, "append", long.class, ColumnBuilder.class, carrier)
        .bindTo(this)
        .asType(methodType(long.class, ColumnBuilder.class, javaType));
  }

  /**
   * The type in which values are passed: long or double for primitive numbers, which avoids boxing,
   * and otherwise Object.
   */
  Class<?> carrier() {
    if (javaType.isPrimitive() && mapping instanceof IntegerMapping) {
      return long.class;
    }
    return javaType.isPrimitive() && mapping instanceof FloatMapping ? double.class : Object.class;
  }

  SlotReader bind(Field found) {
    try {
      return new SlotReader(this, reader(found));
    } catch (ArrowException e) {
      throw e.inField(field.name());
    }
  }

  private ValueReader reader(Field source) {
    DataType found = source.type();
    if (found instanceof DataType.Dictionary encoding) {
      ValueReader values = reader(source.withType(encoding.values()));
      return (column, row, heap) -> {
        var encoded = (DictionaryColumn) column;
        return values.read(encoded.dictionary(), encoded.indices().getInt(row), heap);
      };
    } else if (found instanceof DataType.RunEndEncoded encoding) {
      ValueReader values = reader(encoding.values());
      return (column, row, heap) -> {
        var runs = (RunEndColumn) column;
        return values.read(runs.values(), runs.runOf(row), heap);
      };
    }
    ValueReader reader =
        found instanceof DataType.Null
            ? ValueReader.natural()
            : TensorMapping.reader(mapping, source);
    if (reader == null) {
      throw MISMATCH.because(
          "a column of %s cannot be read as %s%s",
          found, javaType.getSimpleName(), mapping.advice(found));
    }
    return reader;
  }
}
