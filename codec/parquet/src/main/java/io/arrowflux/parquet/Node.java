package io.arrowflux.parquet;

import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/**
 * A field that is read, and where its values lie in the file.
 *
 * <p>Each entry of a leaf column has two levels. Its definition level counts the optional and
 * repeated fields on its path that are present. Its repetition level says which of the lists on its
 * path the entry continues.
 *
 * @param defined the definition level from which this field has a value
 * @param slot the definition level from which it has a slot at all, since the lists around it have
 *     an element
 * @param lists how many lists lie around it
 * @param leaf null unless it is a column of the file
 */
record Node(
    Field field, int defined, int slot, int lists, List<Node> children, @Nullable Leaf leaf) {
  /**
   * A column of the file.
   *
   * @param index its position in each row group
   * @param natural the Arrow type that its Parquet type stands for
   */
  record Leaf(int index, SchemaElement element, DataType natural) {}

  Stream<Node> leaves() {
    return leaf != null ? Stream.of(this) : children.stream().flatMap(Node::leaves);
  }

  Node firstLeaf() {
    return leaf != null ? this : children.get(0).firstLeaf();
  }

  Node with(Field other, List<Node> others) {
    return new Node(other, defined, slot, lists, others, leaf);
  }
}
