package io.arrowflux.rows.mapping;

import io.arrowflux.rows.reflect.Handles;
import io.arrowflux.rows.reflect.KotlinClass;
import io.arrowflux.rows.reflect.Members;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How an object comes from its properties: some go to its constructor, and the rest are set. */
final class RecordFactory {
  /**
   * The JVM allows 255 slots. The constructor's receiver, its handle and the reader's own arguments
   * take the rest.
   */
  private static final int MOST_PARAMETER_SLOTS = 248;

  private final RecordShape shape;
  private final Executable creator;

  /** For each of the creator's parameters, its property's position, or -1 if it is not read. */
  private final List<Integer> arguments = new ArrayList<>();

  private final Map<Integer, MethodHandle> setters = new LinkedHashMap<>();

  RecordFactory(RecordShape shape) {
    this.shape = shape;
    creator = creatorOf(shape);
    if (Stream.of(creator.getParameterTypes())
            .mapToInt(type -> type == long.class || type == double.class ? 2 : 1)
            .sum()
        > MOST_PARAMETER_SLOTS) {
      throw new IllegalArgumentException(
          "a record has at most %d components, with long and double counting twice; nest some"
              .formatted(MOST_PARAMETER_SLOTS));
    }
    List<AnnotatedElement> members = shape.members();
    for (Parameter parameter : creator.getParameters()) {
      if (!KotlinClass.isMarker(parameter.getType())) {
        arguments.add(members.indexOf(parameter));
      }
      if (!members.contains(parameter) && KotlinClass.isRequired(parameter)) {
        throw new IllegalArgumentException(
            "its constructor needs \"%s\", which is not read; give that a default value"
                .formatted(KotlinClass.nameOf(parameter).orElseThrow()));
      }
    }
    var unused = Members.creator(creator); // fails now if it is out of reach
    for (int i = 0; i < members.size(); i++) {
      if (!arguments.contains(i)) {
        setters.put(i, Members.setter(members.get(i), shape.slots().get(i).javaType()));
      }
    }
  }

  RecordShape shape() {
    return shape;
  }

  /**
   * Joins handles that give properties, all from the same arguments, into one for the whole.
   *
   * @param values by the property's position. Those that have none keep their defaults
   */
  MethodHandle from(Map<Integer, MethodHandle> values, MethodType whole) {
    List<Class<?>> given = whole.parameterList();
    MethodHandle create =
        MethodHandles.dropArguments(creator(values.keySet()), arguments.size(), given);
    for (int i = arguments.size() - 1; i >= 0; i--) {
      Class<?> wanted = create.type().parameterType(i);
      MethodHandle value = values.getOrDefault(arguments.get(i), absent(wanted));
      create =
          MethodHandles.foldArguments(
              create, i, value.asType(value.type().changeReturnType(wanted)));
    }
    List<MethodHandle> steps =
        setters.keySet().stream()
            .filter(values::containsKey)
            .map(i -> MethodHandles.collectArguments(setters.get(i), 1, values.get(i)))
            .toList();
    if (steps.isEmpty()) {
      return create.asType(whole);
    }
    MethodHandle result =
        MethodHandles.dropArguments(MethodHandles.identity(Object.class), 1, given);
    return MethodHandles.foldArguments(
        MethodHandles.foldArguments(result, Handles.inTurn(steps)), create.asType(whole));
  }

  /**
   * A handle that takes the {@link #arguments}. Kotlin fills in its default values for those not
   * given.
   */
  private MethodHandle creator(Set<Integer> given) {
    Parameter[] parameters = creator.getParameters();
    int[] masks = new int[(arguments.size() - 1) / Integer.SIZE + 1];
    for (int i = 0; i < arguments.size(); i++) {
      if (!given.contains(arguments.get(i)) && KotlinClass.hasDefault(parameters[i])) {
        masks[i / Integer.SIZE] |= 1 << i;
      }
    }
    boolean defaults = IntStream.of(masks).anyMatch(mask -> mask != 0);
    MethodHandle create = Members.creator(defaults ? KotlinClass.withDefaults(creator) : creator);
    if (defaults) {
      create =
          MethodHandles.insertArguments(
              create, arguments.size(), IntStream.of(masks).boxed().toArray());
    }
    var marker = new Object[create.type().parameterCount() - arguments.size()];
    return MethodHandles.insertArguments(create, arguments.size(), marker);
  }

  private static MethodHandle absent(Class<?> type) {
    Object empty = OptionalMapping.emptyOf(type);
    return empty == null ? MethodHandles.zero(type) : MethodHandles.constant(type, empty);
  }

  private static Executable creatorOf(RecordShape shape) {
    for (AnnotatedElement member : shape.members()) {
      if (member instanceof Parameter parameter) {
        return parameter.getDeclaringExecutable();
      }
    }
    try {
      Constructor<?> primary = KotlinClass.primaryConstructor(shape.type()).orElse(null);
      return primary == null ? shape.type().getDeclaredConstructor() : primary;
    } catch (NoSuchMethodException e) {
      throw new IllegalArgumentException(
          "to be read, %s needs a constructor with no parameters, or one whose parameters name its properties (compile with -parameters)"
              .formatted(shape.type().getSimpleName()),
          e);
    }
  }
}
