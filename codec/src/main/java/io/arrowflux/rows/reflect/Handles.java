package io.arrowflux.rows.reflect;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.List;
import java.util.function.BinaryOperator;

/** Finds method handles, and deals with what they throw. */
public final class Handles {
  private static final MethodHandle SUM =
      ofStatic(MethodHandles.lookup(), "sum", long.class, long.class, long.class);

  private Handles() {}

  public static MethodHandle virtual(
      MethodHandles.Lookup caller,
      Class<?> owner,
      String name,
      Class<?> result,
      Class<?>... parameters) {
    try {
      return caller.findVirtual(owner, name, methodType(result, parameters));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(name, e);
    }
  }

  /** A static method of the class that made the lookup. */
  public static MethodHandle ofStatic(
      MethodHandles.Lookup owner, String name, Class<?> result, Class<?>... parameters) {
    try {
      return owner.findStatic(owner.lookupClass(), name, methodType(result, parameters));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(name, e);
    }
  }

  /** From an {@code Object[]} to what it holds at a position. */
  public static MethodHandle elementAt(int position, Class<?> type) {
    return MethodHandles.insertArguments(
            MethodHandles.arrayElementGetter(Object[].class), 1, position)
        .asType(methodType(type, Object.class));
  }

  /** Calls void handles of one type in turn. Halving keeps the calls shallow enough to inline. */
  public static MethodHandle inTurn(List<MethodHandle> steps) {
    return halved(steps, (first, second) -> MethodHandles.foldArguments(second, first));
  }

  /** Calls handles of one type in turn, and adds up the longs that they give. */
  public static MethodHandle summed(List<MethodHandle> terms) {
    return halved(
        terms,
        (first, second) ->
            MethodHandles.foldArguments(MethodHandles.collectArguments(SUM, 1, second), first));
  }

  private static MethodHandle halved(List<MethodHandle> all, BinaryOperator<MethodHandle> join) {
    int half = all.size() / 2;
    return half == 0
        ? all.get(0)
        : join.apply(
            halved(all.subList(0, half), join), halved(all.subList(half, all.size()), join));
  }

  @SuppressWarnings("UnusedMethod") // called through its handle
  private static long sum(long first, long second) {
    return first + second;
  }

  /**
   * Makes what a method handle threw unchecked. A handle declares Throwable, but a checked
   * exception comes only from user code that throws one without declaring it.
   */
  public static RuntimeException unchecked(Throwable thrown) {
    if (thrown instanceof Error error) {
      throw error;
    }
    return thrown instanceof RuntimeException e ? e : new UndeclaredThrowableException(thrown);
  }
}
