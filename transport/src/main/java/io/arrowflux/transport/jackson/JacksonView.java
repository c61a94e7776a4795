package io.arrowflux.transport.jackson;

import io.arrowflux.rows.mapping.View;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** What one Jackson mapper shows or accepts at one place, looking through collections. */
public final class JacksonView implements View {
  final List<Property> shown;
  final Map<Enum<?>, String> constants;
  private final Site site;
  private final Predicate<String> ignorable;

  JacksonView(
      Site site,
      List<Property> shown,
      Map<Enum<?>, String> constants,
      Predicate<String> ignorable) {
    this.site = site;
    this.shown = shown;
    this.constants = constants;
    this.ignorable = ignorable;
  }

  /**
   * The view of a body's type, or of its elements if it is a collection.
   *
   * @param mapper an ObjectMapper of either Jackson
   * @throws IllegalArgumentException saying what Jackson does that columns cannot follow
   */
  public static JacksonView of(Object mapper, Type body, boolean writing) {
    return Follower.follow(Site.ofBody(mapper, body, writing), writing);
  }

  @Override
  public List<Property> properties(Class<?> asked) {
    if (asked != site.type()) {
      throw new IllegalArgumentException("Jackson takes it for a " + site.type().getName());
    }
    return shown;
  }

  @Override
  public boolean ignores(String column) {
    return ignorable.test(column);
  }

  @Override
  public String constant(Enum<?> constant) {
    return constants.getOrDefault(constant, constant.name());
  }

  @Override
  public void subclass(Class<?> declared, Class<?> actual) {
    Follower.requireAsMuch(site.holding(actual), shown);
  }

  @Override
  public void container(Class<?> actual) {
    Follower.requirePlainContainer(site, actual);
  }
}
