package io.arrowflux.rows.mapping;

import static io.arrowflux.error.ArrowException.Kind.MISMATCH;

import io.arrowflux.column.Column;
import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.column.ListColumn;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Extension.FixedShapeTensor;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Metadata;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Arrays and lists, flat or nested, as tensors. It reshapes between the one flat list that is
 * stored and the lists within lists that their own mapping knows.
 */
record TensorMapping(Mapping lists, FixedShapeTensor tensor) implements Mapping {
  static Mapping of(Mapping lists, int[] shape) {
    int depth = depthOf(lists.type());
    DataType element = lists.type();
    for (int level = 0; level < depth; level++) {
      element = element.children().get(0).type();
    }
    if ((depth != 1 && depth != shape.length)
        || !(element instanceof DataType.Int || element instanceof DataType.FloatingPoint)) {
      throw new IllegalArgumentException(
          "a shape needs an array or list of numbers, flat or with a level for each dimension");
    }
    return new TensorMapping(lists, new FixedShapeTensor(element, shape));
  }

  /** Reads a tensor of several dimensions into as many levels. All else is left to the mapping. */
  static @Nullable ValueReader reader(Mapping lists, Field found) {
    if (!(found.extension().orElse(null) instanceof FixedShapeTensor tensor)
        || tensor.shape().size() < 2
        || tensor.shape().size() != depthOf(lists.type())) {
      return lists.reader(found);
    }
    var axes = new Axes(tensor);
    ValueReader nested = lists.reader(Field.nullable(found.name(), axes.nestedType));
    if (nested == null) {
      return null;
    }
    return (column, row, heap) -> {
      var stored = (ListColumn) column;
      ColumnBuilder reshaped = ColumnBuilder.of(axes.nestedType);
      axes.nest(stored.elements(), stored.start(row), 0, reshaped, heap);
      return nested.read(reshaped.build(), 0, heap);
    };
  }

  @Override
  public DataType type() {
    return tensor.storage();
  }

  @Override
  public Metadata metadata() {
    return tensor.field("").metadata();
  }

  @Override
  public long append(ColumnBuilder column, Object value) {
    if (depthOf(lists.type()) == 1) {
      return lists.append(column, value);
    }
    ColumnBuilder nested = ColumnBuilder.of(lists.type());
    long bytes = lists.append(nested, value);
    Column level = nested.build();
    for (int size : tensor.shape()) {
      var each = (ListColumn) level;
      if (IntStream.range(0, each.length()).anyMatch(i -> each.isNull(i) || each.size(i) != size)) {
        throw MISMATCH.because("the value does not have the shape %s", tensor.shape());
      }
      level = each.elements();
    }
    column.child(0).appendRows(level, 0, level.length());
    column.endValue();
    return bytes;
  }

  @Override
  public @Nullable ValueReader reader(Field field) {
    return reader(lists, field);
  }

  private static int depthOf(DataType type) {
    return type instanceof DataType.ListOf list ? 1 + depthOf(list.element().type()) : 0;
  }

  /** The logical dimensions: each one's size, and how far apart its values are stored. */
  private static final class Axes {
    final int[] sizes;
    final int[] strides;
    final DataType nestedType;

    Axes(FixedShapeTensor tensor) {
      List<Integer> shape = tensor.shape();
      sizes = new int[shape.size()];
      strides = new int[shape.size()];
      DataType type = tensor.element();
      for (int axis = 0; axis < sizes.length; axis++) {
        int stored = tensor.permutation().isEmpty() ? axis : tensor.permutation().get(axis);
        sizes[axis] = shape.get(stored);
        strides[axis] = shape.stream().skip(stored + 1L).reduce(1, (a, b) -> a * b);
        type = DataType.listOf(type);
      }
      nestedType = type;
    }

    void nest(Column flat, int start, int axis, ColumnBuilder list, HeapAllowance heap) {
      int size = sizes[axis];
      boolean last = axis == sizes.length - 1;
      heap.spendOnNumbers(size);
      if (last && strides[axis] == 1) {
        list.child(0).appendRows(flat, start, size);
      } else {
        for (int i = 0; i < size; i++) {
          if (last) {
            list.child(0).appendRows(flat, start + i * strides[axis], 1);
          } else {
            nest(flat, start + i * strides[axis], axis + 1, list.child(0), heap);
          }
        }
      }
      list.endValue();
    }
  }
}
