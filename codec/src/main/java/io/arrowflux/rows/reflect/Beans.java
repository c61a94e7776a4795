package io.arrowflux.rows.reflect;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the properties of a class with getters or public fields. The JDK's Introspector would need
 * the java.desktop module, and knows neither fields nor setters that return {@code this}.
 */
public final class Beans {
  private final Class<?> type;

  /** In the order of their declaration, a superclass's first. */
  private final List<Field> fields = new ArrayList<>();

  private Beans(Class<?> type) {
    this.type = type;
    for (Class<?> owner = type;
        owner != null && !isOfTheJdk(owner);
        owner = owner.getSuperclass()) {
      fields.addAll(
          0,
          Stream.of(owner.getDeclaredFields())
              .filter(field -> !field.isSynthetic() && !Modifier.isStatic(field.getModifiers()))
              .toList());
    }
  }

  /** In the order of their fields. Those that have none come last, by name. */
  static List<JavaProperty> properties(Class<?> type) {
    return new Beans(type).properties();
  }

  public static boolean isOfTheJdk(Class<?> type) {
    return type.getClassLoader() == null
        || type.getClassLoader().equals(ClassLoader.getPlatformClassLoader());
  }

  private List<JavaProperty> properties() {
    Map<String, AnnotatedElement> sources = sources();
    Map<String, Parameter> parameters =
        KotlinClass.primaryConstructor(type)
            .map(Beans::kotlinParameters)
            .orElseGet(() -> parameters(sources));
    List<JavaProperty> properties = new ArrayList<>();
    sources.forEach(
        (name, source) -> {
          Field field = source instanceof Field itself ? itself : fieldBehind(name);
          AnnotatedElement target = parameters.get(name);
          if (target == null) {
            target = setter(name, source);
          }
          if (target == null && field != null && classOf(field) == classOf(source)) {
            target = field;
          }
          properties.add(new JavaProperty(name, source, target, field));
        });
    properties.sort(
        Comparator.comparingInt(
            each ->
                each.declaration() == null ? fields.size() : fields.indexOf(each.declaration())));
    return properties;
  }

  private Map<String, AnnotatedElement> sources() {
    Map<String, AnnotatedElement> sources = new TreeMap<>();
    for (Field field : fields) {
      if (Modifier.isPublic(field.getModifiers())
          && !Modifier.isTransient(field.getModifiers())
          && !KotlinClass.isHidden(field)) {
        sources.put(field.getName(), field);
      }
    }
    for (Method method : methods(0)) {
      String name = KotlinClass.nameOf(method).orElseGet(() -> propertyOfGetter(method));
      if (!name.isEmpty()
          && !KotlinClass.isHidden(method)
          && !Boolean.TRUE.equals(valueOf(method, "java.beans.Transient"))) {
        sources.put(name, method);
      }
    }
    return sources;
  }

  /** Empty if the method is no getter. */
  private String propertyOfGetter(Method method) {
    String name = method.getName();
    Class<?> result = method.getReturnType();
    boolean flag =
        name.startsWith("is")
            && (result == boolean.class
                || (result == Boolean.class && name.matches("is\\P{Ll}.*")));
    int prefix = name.startsWith("get") ? 3 : flag ? 2 : name.length();
    return prefix < name.length() && result != void.class
        ? propertyName(name.substring(prefix))
        : "";
  }

  /** Where there are several of one name, the one that the source declares comes last. */
  private List<Method> methods(int parameterCount) {
    return Stream.of(type.getMethods())
        .filter(method -> method.getParameterCount() == parameterCount)
        .filter(method -> !Modifier.isStatic(method.getModifiers()))
        .filter(method -> !isOfTheJdk(method.getDeclaringClass()))
        .map(Beans::unbridged)
        .sorted(
            Comparator.comparing((Method method) -> !method.isBridge())
                .thenComparing(Method::getName))
        .toList();
  }

  /**
   * The real method behind a bridge. A public class inherits methods from a non-public class
   * through bridge methods, which lack generic types.
   */
  private static Method unbridged(Method method) {
    Class<?> parent = method.getDeclaringClass().getSuperclass();
    if (!method.isBridge() || parent == null) {
      return method;
    }
    try {
      Method inherited = parent.getMethod(method.getName(), method.getParameterTypes());
      boolean overridden =
          Stream.of(method.getDeclaringClass().getDeclaredMethods())
              .anyMatch(other -> !other.isBridge() && other.getName().equals(method.getName()));
      return overridden ? method : unbridged(inherited);
    } catch (NoSuchMethodException e) {
      return method;
    }
  }

  /** As JavaBeans has it, getURL is URL; but getXAxis is xAxis if a field says so. */
  private String propertyName(String suffix) {
    String lowered = Character.toLowerCase(suffix.charAt(0)) + suffix.substring(1);
    boolean acronym = suffix.length() > 1 && Character.isUpperCase(suffix.charAt(1));
    return acronym && fields.stream().noneMatch(field -> field.getName().equals(lowered))
        ? suffix
        : lowered;
  }

  private @Nullable Field fieldBehind(String name) {
    return Stream.concat(
            fields.stream().filter(field -> field.getName().equals(name)),
            fields.stream().filter(field -> isNamed(field.getName(), name)))
        .findFirst()
        .orElse(null);
  }

  private static boolean isNamed(String variable, String property) {
    return variable.equalsIgnoreCase(property) || variable.equalsIgnoreCase("is" + property);
  }

  /** Of several overloads, the one that takes what the getter gives. */
  private @Nullable Method setter(String name, AnnotatedElement source) {
    return methods(1).stream()
        .filter(method -> method.getName().startsWith("set") && method.getName().length() > 3)
        .filter(
            method ->
                KotlinClass.nameOf(method)
                    .orElseGet(() -> propertyName(method.getName().substring(3)))
                    .equals(name))
        .max(
            Comparator.comparing((Method method) -> classOf(method) == classOf(source))
                .thenComparing(method -> !method.isBridge()))
        .orElse(null);
  }

  private static Map<String, Parameter> kotlinParameters(Constructor<?> primary) {
    Map<String, Parameter> named = new HashMap<>();
    for (Parameter parameter : primary.getParameters()) {
      KotlinClass.nameOf(parameter).ifPresent(name -> named.put(name, parameter));
    }
    return named;
  }

  /**
   * The parameters of the longest constructor whose parameters all name properties. Empty if the
   * class has a constructor without parameters.
   */
  private Map<String, Parameter> parameters(Map<String, AnnotatedElement> sources) {
    Map<String, Parameter> most = Map.of();
    for (Constructor<?> constructor : type.getDeclaredConstructors()) {
      Parameter[] parameters = constructor.getParameters();
      if (parameters.length == 0) {
        return Map.of();
      }
      var declared = (String[]) valueOf(constructor, "java.beans.ConstructorProperties");
      Map<String, Parameter> named = new HashMap<>();
      for (int i = 0; i < parameters.length; i++) {
        Parameter parameter = parameters[i];
        String name = declared != null && i < declared.length ? declared[i] : parameter.getName();
        sources.keySet().stream()
            .filter(property -> isNamed(name, property))
            .findFirst()
            .ifPresent(property -> named.put(property, parameter));
      }
      if (named.size() == parameters.length && named.size() > most.size()) {
        most = named;
      }
    }
    return most;
  }

  /** With type variables filled in, which tells an override from the bridge that leads to it. */
  private Class<?> classOf(AnnotatedElement member) {
    return JavaType.of(type).resolve(Members.typeOf(member)).raw();
  }

  private static @Nullable Object valueOf(AnnotatedElement member, String annotationName) {
    return Members.annotation(member, annotationName)
        .map(annotation -> Members.element(annotation, "value"))
        .orElse(null);
  }
}
