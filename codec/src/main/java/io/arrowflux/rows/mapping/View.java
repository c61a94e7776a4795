package io.arrowflux.rows.mapping;

import java.lang.reflect.AnnotatedElement;
import java.util.List;

/** Which properties of a class are written, or which are read. No other is looked at. */
public interface View {
  /**
   * The properties of a class, in the order of their columns. It is asked for the rows' class and
   * for each class that becomes a struct, never for text, numbers, enums or collections.
   *
   * @throws IllegalArgumentException to refuse the class
   */
  List<Property> properties(Class<?> type);

  /** Whether, in reading, a column that names none of the properties may be ignored. */
  default boolean ignores(String column) {
    return true;
  }

  /** The text that stands for an enum's constant. */
  default String constant(Enum<?> constant) {
    return constant.name();
  }

  /**
   * Called before the first value of a subclass is written with the properties of the class that
   * was declared. What it throws fails the writing.
   */
  default void subclass(Class<?> declared, Class<?> actual) {}

  /** As {@link #subclass}, for the class of a collection or a map. */
  default void container(Class<?> actual) {}

  /**
   * A property and its column.
   *
   * @param name the column's, unless an {@code ArrowField} gives another
   * @param member to write, a getter {@code Method} or a {@code Field}. To read, a setter, a field,
   *     or a {@code Parameter} of the one constructor or static factory, whose other parameters get
   *     their defaults
   * @param inner the view of the classes in its values, within collections too
   * @param optional whether, in reading, it keeps its default if its column is missing
   */
  record Property(String name, AnnotatedElement member, View inner, boolean optional) {}
}
