package io.arrowflux.transport.spring;

import io.arrowflux.rows.Rows;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/** How the elements of a body, which Spring names by their type, relate to Arrow. */
sealed interface BodyType {
  /** Batches, streams and sources, which can be nothing but Arrow. */
  record Own() implements BodyType {}

  /** The application's classes, which Arrow holds as far as its JSON does. */
  record Mapped(Rows<Object> rows) implements BodyType {}

  /** An empty collection of no declared type, which as Arrow is a stream without columns. */
  record Blank() implements BodyType {}

  /** Anything else. */
  record Declined(String reason) implements BodyType {
    /** For code that leaves no other way. */
    IllegalStateException asError(ResolvableType type) {
      return new IllegalStateException(type + " cannot be written as Arrow: " + reason);
    }
  }

  /** The type of the items, if this is an array or a list, set or collection that we can make. */
  static @Nullable ResolvableType itemsOf(ResolvableType type) {
    Class<?> raw = type.toClass();
    if (raw.isArray()) {
      return type.getComponentType();
    }
    return List.class.isAssignableFrom(raw)
            || Set.class.isAssignableFrom(raw)
            || raw == Collection.class
        ? type.asCollection().getGeneric()
        : null;
  }
}
