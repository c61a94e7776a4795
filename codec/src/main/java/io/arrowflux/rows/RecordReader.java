package io.arrowflux.rows;

import static io.arrowflux.error.ArrowException.Kind.MISMATCH;
import static java.lang.invoke.MethodType.methodType;

import io.arrowflux.error.ArrowException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;

/** Makes records from the columns of one schema. The mirror of {@link RecordWriter}. */
record RecordReader(Class<?> type, int components, MethodHandle handle) {
  /** Takes the handle that gives a batch's or a struct's column at a position. */
  static RecordReader of(
      RecordShape shape, List<RecordShape.Match> matches, MethodHandle columnAt) {
    MethodType recordOfRow = methodType(Object.class, Object.class, int.class, Budget.class);
    List<MethodHandle> values = new ArrayList<>();
    for (int i = 0; i < matches.size(); i++) {
      MethodHandle value =
          MethodHandles.filterArguments(
              shape.slots().get(i).bind(matches.get(i).type()).handle(),
              0,
              MethodHandles.insertArguments(columnAt, 1, matches.get(i).position()));
      values.add(value.asType(value.type().changeParameterType(0, Object.class)));
    }
    MethodHandle all =
        MethodHandles.dropArguments(
            shape.constructor(), matches.size(), recordOfRow.parameterList());
    for (int i = matches.size() - 1; i >= 0; i--) {
      all = MethodHandles.foldArguments(all, i, values.get(i));
    }
    return new RecordReader(shape.type(), matches.size(), all.asType(recordOfRow));
  }

  Object read(Object columns, int row, Budget budget) {
    budget.spendOnElements(components);
    try {
      return (Object) handle.invokeExact(columns, row, budget);
    } catch (ArrowException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new ArrowException(
          MISMATCH, "the constructor of " + type.getSimpleName() + " refused a row: " + e, e);
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
  }
}
