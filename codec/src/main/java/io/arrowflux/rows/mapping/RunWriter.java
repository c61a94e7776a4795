package io.arrowflux.rows.mapping;

import static java.lang.invoke.MethodType.methodType;

import io.arrowflux.column.BatchBuilder;
import io.arrowflux.rows.reflect.Handles;
import io.arrowflux.rows.reflect.Members;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Appends a run of records column by column, which is about twice as fast as one by one. Records
 * are held until their run is full, so this is only for records that cannot change meanwhile.
 *
 * @param gatherers for each property, from an array of records to a new array of its values
 */
record RunWriter(List<Slot> slots, List<ValueArray> kinds, List<MethodHandle> gatherers) {
  static final int USUAL_RUN = 128;

  private static final Set<Class<?>> OTHER_IMMUTABLES =
      Set.of(String.class, BigDecimal.class, BigInteger.class, UUID.class);

  /** Null unless the class is deeply immutable. */
  static @Nullable RunWriter of(RecordShape shape) {
    List<Slot> slots = shape.slots();
    if (!shape.type().isRecord()
        || !Stream.of(shape.type().getRecordComponents())
            .map(RecordComponent::getType)
            .allMatch(RunWriter::isImmutable)) {
      return null;
    }
    List<ValueArray> kinds = slots.stream().map(ValueArray::of).toList();
    List<MethodHandle> gatherers = new ArrayList<>();
    for (int i = 0; i < slots.size(); i++) {
      gatherers.add(
          gatherer(Members.getter(shape.properties().get(i).member(), kinds.get(i).element)));
    }
    return new RunWriter(slots, kinds, gatherers);
  }

  /**
   * Returns about how many bytes the rows took. If that is {@code most} or more, or if it throws,
   * the columns may be left with different lengths.
   */
  long append(BatchBuilder batch, Object[] records, long most) {
    long bytes = 0;
    for (int i = 0; i < slots.size(); i++) {
      try {
        Object values = (Object) gatherers.get(i).invokeExact(records);
        bytes +=
            kinds
                .get(i)
                .append(slots.get(i), batch.column(i), values, records.length, most - bytes);
      } catch (Throwable e) {
        throw Handles.unchecked(e);
      }
    }
    return bytes;
  }

  /** The loop is part of the handle, so that the JIT compiles it for this one getter. */
  private static MethodHandle gatherer(MethodHandle getter) {
    Class<?> array = getter.type().returnType().arrayType();
    MethodHandle length = MethodHandles.arrayLength(Object[].class);
    MethodType step = methodType(array, array, int.class, Object[].class);
    // values[i] = getter(records[i]); return values;
    MethodHandle copy =
        MethodHandles.collectArguments(
            MethodHandles.arrayElementSetter(array),
            2,
            MethodHandles.filterReturnValue(
                MethodHandles.arrayElementGetter(Object[].class), getter));
    MethodHandle body =
        MethodHandles.foldArguments(
            MethodHandles.permuteArguments(MethodHandles.identity(array), step, 0),
            MethodHandles.permuteArguments(copy, step.changeReturnType(void.class), 0, 1, 2, 1));
    return MethodHandles.countedLoop(
            length,
            MethodHandles.filterReturnValue(length, MethodHandles.arrayConstructor(array)),
            body)
        .asType(methodType(Object.class, Object[].class));
  }

  private static boolean isImmutable(Class<?> type) {
    return methodType(type).unwrap().returnType().isPrimitive()
        || type.isEnum()
        || (type.getPackageName().equals("java.time") && !type.isArray())
        || OTHER_IMMUTABLES.contains(type);
  }
}
