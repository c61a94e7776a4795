package io.arrowflux.transport.jackson;

import io.arrowflux.rows.mapping.View;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * What one Jackson mapper shows or accepts at one place, as a view for {@code Rows}.
 *
 * @param type the class there, looking through collections
 * @param subclassCheck throws for a subclass of which Jackson shows less
 */
public record JacksonView(
    Class<?> type,
    List<Property> shown,
    Map<Enum<?>, String> constants,
    Consumer<Class<?>> subclassCheck)
    implements View {

  /**
   * The view of a body's type, or of its elements if it is a collection.
   *
   * @param mapper an ObjectMapper of either Jackson
   * @throws IllegalArgumentException saying what Jackson does that columns cannot follow
   */
  public static JacksonView of(Object mapper, Type body, boolean writing) {
    Class<?> base = mapper.getClass();
    while (!base.getName().endsWith(".jackson.databind.ObjectMapper")) {
      base = base.getSuperclass();
    }
    // Only the Jackson that is named gets loaded, so the other may be absent.
    return Follower.follow(
        base.getName().startsWith("tools.")
            ? Jackson3Site.ofBody(mapper, body, writing)
            : Jackson2Site.ofBody(mapper, body, writing),
        writing);
  }

  @Override
  public List<Property> properties(Class<?> asked) {
    if (asked != type) {
      throw new IllegalArgumentException("Jackson takes it for a " + type.getName());
    }
    return shown;
  }

  @Override
  public String constant(Enum<?> constant) {
    return constants.getOrDefault(constant, constant.name());
  }

  @Override
  public void subclass(Class<?> declared, Class<?> actual) {
    subclassCheck.accept(actual);
  }
}
