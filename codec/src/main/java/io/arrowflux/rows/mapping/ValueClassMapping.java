package io.arrowflux.rows.mapping;

import static java.lang.invoke.MethodType.methodType;

import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.rows.reflect.Handles;
import io.arrowflux.rows.reflect.Members;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Metadata;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Kotlin's value classes, as the one value that they wrap. Reading runs their init blocks. Within a
 * collection the JVM has an instance of the class, and elsewhere mostly the unwrapped value.
 */
record ValueClassMapping(Mapping content, MethodHandle unwrap, MethodHandle wrap)
    implements Mapping {

  /** The field that holds the one value. */
  static java.lang.reflect.Field contentOf(Class<?> type) {
    return Stream.of(type.getDeclaredFields())
        .filter(field -> !Modifier.isStatic(field.getModifiers()))
        .findFirst()
        .orElseThrow();
  }

  static Mapping of(Class<?> type, boolean boxed, Mapping content) {
    Class<?> bare = contentOf(type).getType();
    MethodHandle unwrap = MethodHandles.identity(Object.class);
    MethodHandle wrap = Members.creator(generated(type, "constructor-impl", bare).orElseThrow());
    if (boxed) {
      unwrap = Members.getter(generated(type, "unbox-impl").orElseThrow(), Object.class);
      wrap =
          MethodHandles.filterReturnValue(
              wrap, Members.creator(generated(type, "box-impl", bare).orElseThrow()));
    }
    return new ValueClassMapping(
        content, unwrap, wrap.asType(methodType(Object.class, Object.class)));
  }

  @Override
  public DataType type() {
    return content.type();
  }

  @Override
  public Metadata metadata() {
    return content.metadata();
  }

  @Override
  public long append(ColumnBuilder column, Object value) {
    Object bare = call(unwrap, value);
    if (bare == null) {
      column.appendNull();
      return Long.BYTES;
    }
    return content.append(column, bare);
  }

  @Override
  public @Nullable ValueReader reader(Field field) {
    ValueReader values = content.reader(field);
    return values == null
        ? null
        : (column, row, heap) -> call(wrap, values.read(column, row, heap));
  }

  private static Object call(MethodHandle function, Object value) {
    try {
      return (Object) function.invokeExact(value);
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
  }

  private static Optional<Method> generated(Class<?> type, String name, Class<?>... parameters) {
    try {
      return Optional.of(type.getDeclaredMethod(name, parameters));
    } catch (NoSuchMethodException e) {
      return Optional.empty();
    }
  }
}
