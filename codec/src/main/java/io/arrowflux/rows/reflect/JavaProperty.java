package io.arrowflux.rows.reflect;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A property, as the conventions of records, beans and Kotlin have it.
 *
 * @param source the getter or field that it is written from
 * @param target the parameter, setter or field that it is read into; none if it is computed
 * @param declaration the component or field, which may carry its annotations too
 */
public record JavaProperty(
    String name,
    AnnotatedElement source,
    @Nullable AnnotatedElement target,
    @Nullable AnnotatedElement declaration) {
  public static List<JavaProperty> of(Class<?> type) {
    if (!type.isRecord()) {
      return Beans.properties(type);
    }
    List<JavaProperty> properties = new ArrayList<>();
    var parameters = canonicalConstructor(type).getParameters();
    for (RecordComponent component : type.getRecordComponents()) {
      properties.add(
          new JavaProperty(
              component.getName(),
              component.getAccessor(),
              parameters[properties.size()],
              component));
    }
    return properties;
  }

  static Constructor<?> canonicalConstructor(Class<?> type) {
    try {
      return type.getDeclaredConstructor(
          Stream.of(type.getRecordComponents())
              .map(RecordComponent::getType)
              .toArray(Class<?>[]::new));
    } catch (NoSuchMethodException e) {
      throw new LinkageError("every record has a canonical constructor", e);
    }
  }

  public Stream<AnnotatedElement> members() {
    return Stream.of(source, target, declaration).filter(Objects::nonNull);
  }
}
