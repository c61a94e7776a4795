package io.arrowflux.rows;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * Appends a record's components to their columns. All go through one method handle, which the JIT
 * compiles as it would a method written for the class.
 */
record RecordWriter(MethodHandle handle) {
  /** Takes the handle that gives a batch's or a struct's builder at a position. */
  static RecordWriter of(RecordShape shape, MethodHandle builderAt) {
    MethodType bytesOfRecord = methodType(long.class, Object.class, Object.class);
    MethodHandle all = MethodHandles.empty(bytesOfRecord);
    for (int i = 0; i < shape.slots().size(); i++) {
      MethodHandle one =
          MethodHandles.filterArguments(
                  shape.slots().get(i).appender(),
                  1,
                  MethodHandles.insertArguments(builderAt, 1, i),
                  shape.accessors().get(i))
              .asType(bytesOfRecord.insertParameterTypes(0, long.class));
      all = MethodHandles.foldArguments(one, all);
    }
    return new RecordWriter(all);
  }

  /** Returns about how many bytes the record took. */
  long append(Object builders, Object record) {
    try {
      return (long) handle.invokeExact(builders, record);
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
  }
}
