package io.arrowflux.rows;

import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** All that reflection tells of a record class: a slot and an accessor for each component. */
record RecordShape(
    Class<?> type, List<Slot> slots, List<MethodHandle> accessors, MethodHandle constructor) {
  /** The JVM's 255, less the constructor's receiver, its handle and what reading passes along. */
  private static final int MOST_PARAMETER_SLOTS = 248;

  /** Where a component's column lies in some schema, and what it holds there. */
  record Match(int position, DataType type) {}

  static RecordShape of(Class<?> type, List<Slot> slots) {
    Class<?>[] parameters = slots.stream().map(Slot::javaType).toArray(Class<?>[]::new);
    if (Stream.of(parameters).mapToInt(p -> p == long.class || p == double.class ? 2 : 1).sum()
        > MOST_PARAMETER_SLOTS) {
      throw new IllegalArgumentException(
          "a record has at most %d components, with long and double counting twice; nest some"
              .formatted(MOST_PARAMETER_SLOTS));
    }
    try {
      Constructor<?> canonical = opened(type.getDeclaredConstructor(parameters));
      List<MethodHandle> accessors = new ArrayList<>();
      for (RecordComponent component : type.getRecordComponents()) {
        Method accessor = opened(component.getAccessor());
        accessors.add(MethodHandles.lookup().unreflect(accessor));
      }
      return new RecordShape(
          type,
          slots,
          accessors,
          MethodHandles.lookup().unreflectConstructor(canonical).asFixedArity());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("every record has a canonical constructor and accessors", e);
    }
  }

  List<Field> fields() {
    return slots.stream().map(Slot::field).toList();
  }

  List<Match> match(Schema found) {
    List<Match> matches = new ArrayList<>();
    for (Slot slot : slots) {
      try {
        int position = found.indexOf(slot.field().name());
        matches.add(new Match(position, found.field(position).type()));
      } catch (ArrowException e) {
        throw e.inField(slot.field().name());
      }
    }
    return matches;
  }

  private static <E extends Executable> E opened(E member) {
    if (!member.trySetAccessible()) {
      Class<?> owner = member.getDeclaringClass();
      throw new IllegalArgumentException(
          "%s is out of reach; add \"opens %s;\" to %s"
              .formatted(owner.getName(), owner.getPackageName(), owner.getModule()));
    }
    return member;
  }
}
