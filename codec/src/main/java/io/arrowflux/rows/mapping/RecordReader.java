package io.arrowflux.rows.mapping;

import static io.arrowflux.error.ArrowException.Kind.MISMATCH;

import io.arrowflux.error.ArrowException;
import io.arrowflux.rows.reflect.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes objects from the columns of one schema. The mirror of {@link RecordWriter}. */
record RecordReader(Class<?> type, int properties, MethodHandle handle) implements Binding.Reader {
  private static final MethodType READ =
      MethodType.methodType(Object.class, Object.class, int.class, HeapAllowance.class);

  /** Takes a handle for each property that has a column, by the property's position. */
  RecordReader(RecordFactory factory, Map<Integer, MethodHandle> values) {
    this(factory.shape().type(), factory.shape().slots().size(), factory.from(values, READ));
  }

  /** Takes the handle that gives a batch's or a struct's column at a position. */
  static RecordReader of(
      RecordFactory factory, List<RecordShape.Match> matches, MethodHandle columnAt) {
    Map<Integer, MethodHandle> values = new HashMap<>();
    for (RecordShape.Match match : matches) {
      MethodHandle value =
          MethodHandles.filterArguments(
              factory.shape().slots().get(match.property()).bind(match.field()).handle(),
              0,
              MethodHandles.insertArguments(columnAt, 1, match.position()));
      values.put(match.property(), value.asType(value.type().changeParameterType(0, Object.class)));
    }
    return new RecordReader(factory, values);
  }

  @Override
  public Object read(Object columns, int row, HeapAllowance heap) {
    heap.spendOnElements(properties);
    try {
      return (Object) handle.invokeExact(columns, row, heap);
    } catch (ArrowException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new ArrowException(
          MISMATCH,
          (type.isRecord() ? "the constructor of " : "")
              + type.getSimpleName()
              + " refused a row: "
              + e,
          e);
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
  }
}
