package io.arrowflux.rows.mapping;

import static io.arrowflux.error.ArrowException.Kind.MISMATCH;
import static java.lang.invoke.MethodType.methodType;

import io.arrowflux.column.Column;
import io.arrowflux.error.ArrowException;
import io.arrowflux.rows.reflect.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** A {@link Slot} bound to the type of column that it reads. */
record SlotReader(Slot slot, ValueReader values) {
  @Nullable Object read(Column column, int row, HeapAllowance heap) {
    try {
      if (slot.field().nullable() && column.isNull(row)) {
        return slot.mapping().absent();
      }
      return values.read(slot.field().nullable() ? column : present(column, row), row, heap);
    } catch (ArrowException e) {
      throw named(e);
    }
  }

  long readLong(Column column, int row, HeapAllowance heap) {
    try {
      return values.readLong(present(column, row), row, heap);
    } catch (ArrowException e) {
      throw named(e);
    }
  }

  double readDouble(Column column, int row, HeapAllowance heap) {
    try {
      return values.readDouble(present(column, row), row, heap);
    } catch (ArrowException e) {
      throw named(e);
    }
  }

  /** The method that suits the Java type, as a handle that gives exactly that type. */
  MethodHandle handle() {
    Class<?> carrier = slot.carrier();
    String name =
        carrier == long.class ? "readLong" : carrier == double.class ? "readDouble" : "read";
    MethodHandle read =
        Handles.virtual(
                MethodHandles.lookup(),
                SlotReader.class,
                name,
                carrier,
                Column.class,
                int.class,
                HeapAllowance.class)
            .bindTo(this);
    return MethodHandles.explicitCastArguments(read, read.type().changeReturnType(slot.javaType()));
  }

  private Column present(Column column, int row) {
    if (column.isNull(row)) {
      throw slot.javaType().isPrimitive()
          ? MISMATCH.because(
              "null does not fit %s; declare it as %s",
              slot.javaType(), methodType(slot.javaType()).wrap().returnType().getSimpleName())
          : MISMATCH.because(
              "a map cannot have a null key, nor a Kotlin type without \"?\" a null");
    }
    return column;
  }

  private ArrowException named(ArrowException fault) {
    return fault.inField(slot.field().name());
  }
}
