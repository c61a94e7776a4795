package io.arrowflux.transport.jackson;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonIncludeProperties;
import java.io.IOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A place where Jackson writes or reads a value: a body, a property, or the contents of either. The
 * two Jacksons share nothing but their annotations, so each has a class that answers these
 * questions. {@link Follower} draws the conclusions.
 */
interface Site {
  /** A property, with Jackson's object for it and the getter, setter, field or parameter. */
  record Property(String name, Object handler, @Nullable AnnotatedElement member, Site site) {}

  /** A rule on the names of a bean's properties, or on a map's keys. */
  record Names(Set<String> ignored, @Nullable Set<String> included) {
    static Names of(
        JsonIgnoreProperties.@Nullable Value ignored,
        JsonIncludeProperties.@Nullable Value included,
        boolean writing) {
      var ignorals = ignored == null ? JsonIgnoreProperties.Value.empty() : ignored;
      return new Names(
          writing
              ? ignorals.findIgnoredForSerialization()
              : ignorals.findIgnoredForDeserialization(),
          included == null ? null : included.getIncluded());
    }

    boolean allows(String name) {
      return !ignored.contains(name) && (included == null || included.contains(name));
    }

    boolean allowsAll() {
      return ignored.isEmpty() && included == null;
    }
  }

  Class<?> type();

  /** The serializer or deserializer, as it is set up for this place. */
  Object handler() throws IOException;

  /**
   * What is set to take part besides the handler: views, filters, converters, creators. Or null.
   */
  List<@Nullable Object> hooks() throws IOException;

  boolean isPolymorphic() throws IOException;

  List<Names> names();

  /** When a property is written at all. */
  JsonInclude.Value inclusion();

  /** An annotation of the property, wherever it was declared: mix-ins count. */
  <A extends Annotation> @Nullable A annotation(Class<A> kind);

  /** The elements, values or referent of a container. */
  @Nullable Site content();

  @Nullable Class<?> keyType();

  Object keyHandler() throws IOException;

  /** Only for a handler that is the one for plain beans. */
  List<Property> properties() throws IOException;

  /** The same place, holding a subclass. */
  Site holding(Class<?> subclass);

  /** The same place, in the other direction. */
  Site mirrored();

  /** The JSON that this place writes. */
  String write(Object value) throws IOException;

  /** The JSON of a whole body. */
  String writeBody(Object value) throws IOException;

  Object readBody(String json, Class<?> type) throws IOException;
}
