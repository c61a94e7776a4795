package io.arrowflux.rows.mapping;

import io.arrowflux.rows.reflect.JavaProperty;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/**
 * The views of a class that no framework maps: every property is written, and read unless it is
 * computed.
 */
public enum Conventions implements View {
  WRITTEN,
  READ;

  @Override
  public List<Property> properties(Class<?> type) {
    if (Modifier.isAbstract(type.getModifiers())) {
      throw new IllegalArgumentException(
          type.getSimpleName() + " is abstract, and a column has one type; declare a concrete one");
    }
    List<Property> properties = new ArrayList<>();
    for (JavaProperty property : JavaProperty.of(type)) {
      AnnotatedElement member = this == WRITTEN ? property.source() : property.target();
      if (member != null) {
        properties.add(new Property(property.name(), member, this, false));
      }
    }
    return properties;
  }
}
