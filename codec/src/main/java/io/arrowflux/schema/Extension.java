package io.arrowflux.schema;

import java.util.List;
import java.util.stream.IntStream;

/**
 * One of Arrow's canonical extension types: a meaning that a field's metadata gives to its storage
 * type. Columns hold and give the storage type's values; {@code Rows} converts them.
 *
 * <pre>{@code
 * Schema schema = Schema.of(Extension.UUID.field("id"), Extension.JSON.field("payload"));
 * boolean isJson = schema.field("payload").extension().equals(Optional.of(Extension.JSON));
 * }</pre>
 */
public sealed interface Extension permits Extensions.Simple, Extension.FixedShapeTensor {
  /** UUIDs, as 16 big-endian bytes. */
  Extension UUID = Extensions.Simple.UUID;

  /** Booleans, as an int8 each. Any but 0 is true. */
  Extension BOOL8 = Extensions.Simple.BOOL8;

  /** JSON, as text. It is not parsed or checked. */
  Extension JSON = Extensions.Simple.JSON;

  /** The name that it is registered under, such as {@code arrow.uuid}. */
  String extensionName();

  /** The type that its values are written as. */
  DataType storage();

  /** A nullable field of this type. */
  Field field(String name);

  /**
   * Tensors of one shape, each as a fixed-size list in row-major order.
   *
   * @param element the type of the numbers
   * @param shape the size of each dimension, as stored
   * @param dimensionNames one for each stored dimension, or none
   * @param permutation for each logical dimension, the index of its stored dimension; empty if both
   *     orders are the same
   */
  record FixedShapeTensor(
      DataType element, List<Integer> shape, List<String> dimensionNames, List<Integer> permutation)
      implements Extension {
    /** Checks that the names and the permutation suit the shape, and that a list can hold it. */
    public FixedShapeTensor {
      shape = List.copyOf(shape);
      dimensionNames = List.copyOf(dimensionNames);
      permutation = List.copyOf(permutation);
      var unused = sizeOf(shape);
      List<Integer> inOrder = IntStream.range(0, shape.size()).boxed().toList();
      if (!dimensionNames.isEmpty() && dimensionNames.size() != shape.size()) {
        throw new IllegalArgumentException(dimensionNames + " does not name the shape " + shape);
      }
      if (!permutation.isEmpty() && !permutation.stream().sorted().toList().equals(inOrder)) {
        throw new IllegalArgumentException(permutation + " does not permute the shape " + shape);
      }
    }

    /** Tensors whose dimensions have no names, and are stored in order. */
    public FixedShapeTensor(DataType element, int... shape) {
      this(element, IntStream.of(shape).boxed().toList(), List.of(), List.of());
    }

    @Override
    public String extensionName() {
      return Extensions.TENSOR;
    }

    @Override
    public DataType storage() {
      return new DataType.FixedSizeList(Field.nullable("item", element), sizeOf(shape));
    }

    @Override
    public Field field(String name) {
      return Extensions.field(name, this, TensorJson.write(this));
    }

    private static int sizeOf(List<Integer> shape) {
      long size = 1;
      for (int dimension : shape) {
        size *= dimension;
        if (dimension < 0 || size > Integer.MAX_VALUE) {
          throw new IllegalArgumentException("a tensor cannot have the shape " + shape);
        }
      }
      return (int) size;
    }
  }
}
