package io.arrowflux.rows.mapping;

import static java.lang.invoke.MethodType.methodType;

import io.arrowflux.rows.reflect.Handles;
import io.arrowflux.rows.reflect.Members;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Appends an object's properties to their columns. All go through one method handle, which the JIT
 * compiles as it would a method written for the class.
 */
record RecordWriter(MethodHandle handle, @Override @Nullable RunWriter ofRuns)
    implements Binding.Writer {
  /** Takes the handle that gives a batch's or a struct's builder at a position. */
  static Binding.Writer of(RecordShape shape, View view, MethodHandle builderAt) {
    List<MethodHandle> properties = new ArrayList<>();
    for (int i = 0; i < shape.slots().size(); i++) {
      Slot slot = shape.slots().get(i);
      properties.add(
          MethodHandles.filterArguments(
                  slot.appender(),
                  0,
                  MethodHandles.insertArguments(builderAt, 1, i),
                  Members.getter(shape.properties().get(i).member(), slot.javaType()))
              .asType(methodType(long.class, Object.class, Object.class)));
    }
    var writer = new RecordWriter(Handles.summed(properties), RunWriter.of(shape));
    return Modifier.isFinal(shape.type().getModifiers())
        ? writer
        : writer.reportingSubclasses(shape.type(), view);
  }

  @Override
  public long append(Object builders, Object record) {
    try {
      return (long) handle.invokeExact(builders, record);
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
  }

  private Binding.Writer reportingSubclasses(Class<?> declared, View view) {
    ClassValue<Boolean> reported =
        new ClassValue<>() {
          @Override
          protected Boolean computeValue(Class<?> actual) {
            view.subclass(declared, actual);
            return true;
          }
        };
    return (builders, record) -> {
      if (record.getClass() != declared) {
        var unused = reported.get(record.getClass());
      }
      return append(builders, record);
    };
  }
}
