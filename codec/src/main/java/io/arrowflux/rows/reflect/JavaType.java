package io.arrowflux.rows.reflect;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A type with its variables filled in. One that nothing fills stands for Object.
 *
 * @param arguments the type arguments, or an array's component
 * @param name as it was declared, for errors
 * @param valueClass the Kotlin value class that the JVM sees as this type, if any
 */
public record JavaType(
    Class<?> raw,
    List<JavaType> arguments,
    boolean nullable,
    String name,
    @Nullable Class<?> valueClass) {
  JavaType(Class<?> raw, List<JavaType> arguments, boolean nullable, String name) {
    this(raw, arguments, nullable, name, null);
  }

  public static JavaType of(Class<?> type) {
    return new JavaType(
        type,
        type.isArray() ? List.of(of(type.getComponentType())) : List.of(),
        !type.isPrimitive(),
        type.getTypeName());
  }

  /**
   * Resolves the type of a member of this class, or of a superclass, by filling in its type
   * variables.
   */
  public JavaType resolve(Type type) {
    if (type instanceof WildcardType wildcard) {
      return resolve(wildcard.getUpperBounds()[0]);
    } else if (type instanceof ParameterizedType generic) {
      List<JavaType> resolved =
          Stream.of(generic.getActualTypeArguments()).map(this::resolve).toList();
      return new JavaType((Class<?>) generic.getRawType(), resolved, true, type.getTypeName());
    } else if (type instanceof GenericArrayType array) {
      JavaType component = resolve(array.getGenericComponentType());
      return new JavaType(component.raw.arrayType(), List.of(component), true, type.getTypeName());
    } else if (type instanceof TypeVariable<?> variable) {
      return Objects.requireNonNullElseGet(
          valueOf(variable), () -> new JavaType(Object.class, List.of(), true, variable.getName()));
    }
    return of((Class<?>) type);
  }

  public JavaType required() {
    return new JavaType(raw, arguments, false, name, valueClass);
  }

  private @Nullable JavaType valueOf(TypeVariable<?> variable) {
    int position = List.of(raw.getTypeParameters()).indexOf(variable);
    if (position >= 0) {
      return position < arguments.size() ? arguments.get(position) : null;
    }
    return Stream.concat(
            Stream.ofNullable(raw.getGenericSuperclass()), Stream.of(raw.getGenericInterfaces()))
        .map(this::resolve)
        .filter(
            parent ->
                variable.getGenericDeclaration() instanceof Class<?> owner
                    && owner.isAssignableFrom(parent.raw))
        .findFirst()
        .map(parent -> parent.valueOf(variable))
        .orElse(null);
  }
}
