package io.arrowflux.sql.session;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Calls methods that only one driver has. It uses reflection, since a driver may have a class
 * loader of its own.
 */
public final class Vendor {
  private Vendor() {}

  /** The public method that takes arguments of exactly these classes, or null. */
  public static @Nullable Method method(Object target, String name, Class<?>... parameters) {
    try {
      Method method = target.getClass().getMethod(name, parameters);
      return method.trySetAccessible() ? method : null;
    } catch (NoSuchMethodException absent) {
      return null;
    }
  }

  /** Throws what the method throws. */
  public static Object call(@Nullable Method method, Object target, Object... arguments)
      throws Exception {
    try {
      Object result =
          Objects.requireNonNull(method, "this version of the driver lacks a method that is needed")
              .invoke(target, arguments);
      return result == null ? target : result;
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof Exception own ? own : e;
    }
  }

  public static Object call(Object target, String name) throws Exception {
    return call(method(target, name), target);
  }

  public static boolean isPresent(String className) {
    try {
      Class.forName(className, false, Vendor.class.getClassLoader());
      return true;
    } catch (ClassNotFoundException | LinkageError absent) {
      return false;
    }
  }
}
