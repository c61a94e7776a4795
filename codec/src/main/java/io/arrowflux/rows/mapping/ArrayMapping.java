package io.arrowflux.rows.mapping;

import static java.lang.invoke.MethodType.methodType;

import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.column.ListColumn;
import io.arrowflux.rows.reflect.Handles;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** Arrays, as lists. Those of numbers, such as embeddings, are never boxed. */
final class ArrayMapping implements Mapping {
  private final Class<?> arrayType;
  private final Slot element;
  private final MethodHandle create;
  private final MethodHandle length;

  /** From the builder, the array and an index, to the bytes that the element took. */
  private final MethodHandle appendElement;

  ArrayMapping(Class<?> arrayType, Slot element) {
    this.arrayType = arrayType;
    this.element = element;
    create = MethodHandles.arrayConstructor(arrayType).asType(methodType(Object.class, int.class));
    length = MethodHandles.arrayLength(arrayType).asType(methodType(int.class, Object.class));
    appendElement =
        MethodHandles.collectArguments(
                element.appender(), 1, MethodHandles.arrayElementGetter(arrayType))
            .asType(methodType(long.class, ColumnBuilder.class, Object.class, int.class));
  }

  @Override
  public DataType type() {
    return new DataType.ListOf(element.field(), false);
  }

  @Override
  public long append(ColumnBuilder column, Object array) {
    try {
      long bytes = Integer.BYTES;
      ColumnBuilder elements = column.child(0);
      int size = (int) length.invokeExact(array);
      for (int i = 0; i < size; i++) {
        bytes += (long) appendElement.invokeExact(elements, array, i);
      }
      column.endValue();
      return bytes;
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
  }

  @Override
  public @Nullable ValueReader reader(Field field) {
    DataType found = field.type();
    Field elementType = CollectionMapping.elementsOf(found);
    if (elementType == null) {
      return null;
    }
    MethodHandle setElement =
        MethodHandles.collectArguments(
            MethodHandles.arrayElementSetter(arrayType), 2, element.bind(elementType).handle());
    MethodHandle erased = setElement.asType(setElement.type().changeParameterType(0, Object.class));
    return (column, row, heap) -> read(erased, (ListColumn) column, row, heap);
  }

  private Object read(MethodHandle setElement, ListColumn lists, int row, HeapAllowance heap) {
    try {
      int start = lists.start(row);
      int size = lists.size(row);
      heap.spendOnNumbers(size);
      Object array = (Object) create.invokeExact(size);
      for (int i = 0; i < size; i++) {
        setElement.invokeExact(array, i, lists.elements(), start + i, heap);
      }
      return array;
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
  }
}
