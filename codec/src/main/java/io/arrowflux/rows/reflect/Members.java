package io.arrowflux.rows.reflect;

import static java.lang.invoke.MethodType.methodType;

import java.lang.annotation.Annotation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.lang.reflect.Type;
import java.util.Optional;
import java.util.stream.Stream;

/** Treats getters, setters, fields and constructors' parameters alike. */
public final class Members {
  private Members() {}

  public static Type typeOf(AnnotatedElement member) {
    if (member instanceof Method method) {
      return method.getParameterCount() == 0
          ? method.getGenericReturnType()
          : method.getGenericParameterTypes()[0];
    }
    return member instanceof Field field
        ? field.getGenericType()
        : KotlinClass.declared((Parameter) member).getParameterizedType();
  }

  /** From an Object to the value of a getter or a field. */
  public static MethodHandle getter(AnnotatedElement member, Class<?> value) {
    return open(member, false).asType(methodType(value, Object.class));
  }

  /** Takes an Object and a value, for a setter or a field. */
  public static MethodHandle setter(AnnotatedElement member, Class<?> value) {
    return open(member, true).asType(methodType(void.class, Object.class, value));
  }

  /** A constructor or a static factory. */
  public static MethodHandle creator(AnnotatedElement member) {
    return open(member, false);
  }

  /** An annotation whose class the codec cannot depend on. */
  static Optional<Annotation> annotation(AnnotatedElement member, String className) {
    return Stream.of(member.getDeclaredAnnotations())
        .filter(annotation -> annotation.annotationType().getName().equals(className))
        .findFirst();
  }

  /** An element of such an annotation. */
  static Object element(Annotation annotation, String name) {
    try {
      return annotation.annotationType().getMethod(name).invoke(annotation);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(name, e);
    }
  }

  private static MethodHandle open(AnnotatedElement member, boolean setting) {
    if (!((AccessibleObject) member).trySetAccessible()) {
      Class<?> owner = ((Member) member).getDeclaringClass();
      throw new IllegalArgumentException(
          "%s is out of reach; add \"opens %s;\" to %s"
              .formatted(owner.getName(), owner.getPackageName(), owner.getModule()));
    }
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    try {
      if (member instanceof Field field) {
        return setting ? lookup.unreflectSetter(field) : lookup.unreflectGetter(field);
      }
      return member instanceof Method method
          ? lookup.unreflect(method).asFixedArity()
          : lookup.unreflectConstructor((Constructor<?>) member).asFixedArity();
    } catch (IllegalAccessException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }
}
