package io.arrowflux.transport.spring;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.rows.Rows;
import io.arrowflux.rows.Views;
import io.arrowflux.transport.ArrowSource;
import io.arrowflux.transport.jackson.JacksonView;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.springframework.core.ResolvableType;
import reactor.util.Logger;
import reactor.util.Loggers;

/** Decides, once for each type and in one direction, whether it travels as Arrow. */
final class BodyTypes {
  private static final Logger LOG = Loggers.getLogger("io.arrowflux.transport.spring");

  private final boolean writing;
  private final Function<ResolvableType, Optional<?>> jsonCodec;
  private final Map<ResolvableType, BodyType> known = new ConcurrentHashMap<>();

  /**
   * {@code jsonCodec} finds the encoder, decoder or converter that would handle a type without
   * Arrow.
   */
  BodyTypes(boolean writing, Function<ResolvableType, Optional<?>> jsonCodec) {
    this.writing = writing;
    this.jsonCodec = jsonCodec;
  }

  /** A collection whose declaration does not say what it holds. */
  static boolean isOpen(ResolvableType type) {
    ResolvableType items = BodyType.itemsOf(type);
    return items != null && items.toClass() == Object.class;
  }

  static boolean holdsBatches(ResolvableType type) {
    return rowClassOf(type) == RecordBatch.class || type.toClass() == ArrowStream.class;
  }

  BodyType of(ResolvableType type) {
    // Not computeIfAbsent, which would keep other event loops waiting while Jackson looks.
    BodyType found = known.get(type);
    if (found == null) {
      found = decide(type);
      known.put(type, found);
    }
    return found;
  }

  /** For a value that was declared as something less exact, such as Object or a raw List. */
  BodyType of(ResolvableType declared, Object value) {
    if (!(value instanceof Collection<?> items)) {
      return of(BodyType.itemsOf(declared) == null ? ResolvableType.forInstance(value) : declared);
    }
    if (BodyType.itemsOf(declared) != null && !isOpen(declared)) {
      return of(declared);
    }
    if (items.isEmpty()) {
      return new BodyType.Blank();
    }
    var classes = items.stream().filter(Objects::nonNull).map(Object::getClass).distinct().toList();
    return classes.size() == 1
        ? of(ResolvableType.forClassWithGenerics(Collection.class, classes.get(0)))
        : new BodyType.Declined("the type of its items is not declared");
  }

  private BodyType decide(ResolvableType type) {
    Class<?> row = rowClassOf(type);
    if (holdsBatches(type)
        || (writing && (row == ArrowStream.class || ArrowSource.class.isAssignableFrom(row)))) {
      return new BodyType.Own();
    }
    try {
      return new BodyType.Mapped(rows(type, row));
    } catch (IllegalArgumentException e) {
      LOG.debug("{} is not {} as Arrow: {}", type, writing ? "written" : "read", e.getMessage());
      return new BodyType.Declined(String.valueOf(e.getMessage()));
    }
  }

  @SuppressWarnings("unchecked") // Spring's elements are of the type that it names
  private Rows<Object> rows(ResolvableType type, Class<?> row) {
    var rowClass = (Class<Object>) row;
    Optional<?> codec = jsonCodec.apply(type);
    if (codec.isEmpty()) {
      return Rows.of(rowClass);
    }
    Object mapper = JsonCodecs.mapperOf(codec.get(), type.toClass());
    JacksonView view = JacksonView.of(mapper, resolved(type, row), writing);
    return writing ? Views.writing(rowClass, view) : Views.reading(rowClass, view);
  }

  private static Class<?> rowClassOf(ResolvableType type) {
    return Objects.requireNonNullElse(BodyType.itemsOf(type), type).toClass();
  }

  /** Without the type variables of a controller's superclass, which Jackson could not resolve. */
  private static Type resolved(ResolvableType type, Class<?> row) {
    Class<?> raw = type.toClass();
    return raw == row || raw.getTypeParameters().length != 1
        ? raw
        : ResolvableType.forClassWithGenerics(raw, row).getType();
  }
}
