package io.arrowflux.parquet;

import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.TimeUnit;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/**
 * Turns a file's flat list of schema elements into fields, by the format's rules for new and old
 * lists.
 */
final class FileSchema {
  static final String FIELD_ID = "PARQUET:field_id";

  private record Tree(SchemaElement element, List<Tree> children, int leafIndex) {
    boolean isRepeated() {
      return element.getRepetition_type() == FieldRepetitionType.REPEATED;
    }

    boolean is(ConvertedType old, Predicate<LogicalType> current) {
      return element.getConverted_type() == old
          || (element.isSetLogicalType() && current.test(element.getLogicalType()));
    }

    boolean isList() {
      return is(ConvertedType.LIST, LogicalType::isSetLIST);
    }

    boolean isMap() {
      return is(ConvertedType.MAP, LogicalType::isSetMAP)
          || element.getConverted_type() == ConvertedType.MAP_KEY_VALUE;
    }
  }

  /** The levels of a place in the schema, as in {@link Node}. */
  private record Place(int defined, int slot, int lists) {
    Place within(boolean optional) {
      return optional ? new Place(defined + 1, slot, lists) : this;
    }

    Place element() {
      return new Place(defined + 1, defined + 1, lists + 1);
    }

    Node node(Field field, List<Node> children, Node.@Nullable Leaf leaf) {
      return new Node(field, defined, slot, lists, children, leaf);
    }
  }

  private final Iterator<SchemaElement> elements;
  private final Settings settings;
  private final TimeUnit int96Unit;
  private int leaves;

  private FileSchema(FileMetaData file, Settings settings, TimeUnit int96Unit) {
    elements = file.getSchema().iterator();
    this.settings = settings;
    this.int96Unit = int96Unit;
  }

  static List<Node> columnsOf(FileMetaData file, Settings settings, TimeUnit int96Unit) {
    var schema = new FileSchema(file, settings, int96Unit);
    return schema.tree(0).children.stream()
        .map(column -> schema.field(column, new Place(0, 0, 0)))
        .toList();
  }

  /** A list takes two levels of the file's schema. */
  private Tree tree(int depth) {
    if (!elements.hasNext()) {
      throw ArrowException.Kind.MALFORMED.because("the schema ends in the middle of a group");
    } else if (depth > 2 * settings.maxNestingDepth) {
      throw ArrowException.Kind.LIMIT_EXCEEDED.because(
          "fields nest more than %d deep; the option is maxNestingDepth", settings.maxNestingDepth);
    }
    SchemaElement element = elements.next();
    List<Tree> children = new ArrayList<>();
    while (children.size() < element.getNum_children()) {
      children.add(tree(depth + 1));
    }
    if (depth > 0 && children.isEmpty() && !element.isSetType()) {
      throw ArrowException.Kind.MALFORMED
          .because("a field has neither a type nor children")
          .inField(element.getName());
    }
    return new Tree(element, children, depth > 0 && children.isEmpty() ? leaves++ : -1);
  }

  /**
   * A repeated field that is not within a LIST annotation is read as a list whose elements are that
   * field.
   */
  private Node field(Tree tree, Place outer) {
    if (tree.isRepeated()) {
      return list(tree, false, outer, value(tree, false, outer.element()));
    }
    boolean optional = tree.element.getRepetition_type() != FieldRepetitionType.REQUIRED;
    return value(tree, optional, outer.within(optional));
  }

  private Node value(Tree tree, boolean optional, Place place) {
    if (tree.children.isEmpty()) {
      DataType type = ParquetTypes.naturalOf(tree.element, int96Unit);
      Field field = fieldOf(tree, type, optional || type instanceof DataType.Null);
      return place.node(
          ParquetTypes.withExtension(field, tree.element),
          List.of(),
          new Node.Leaf(tree.leafIndex, tree.element, type));
    }
    Tree repeated = tree.children.get(0);
    if (tree.children.size() == 1 && repeated.isRepeated() && (tree.isList() || tree.isMap())) {
      return tree.isMap() && repeated.children.size() == 2
          ? map(tree, optional, place, repeated)
          : list(tree, optional, place, elementOf(tree, repeated, place.element()));
    }
    return struct(tree, optional, place);
  }

  /** In the old layouts, the repeated field is the element itself. */
  private Node elementOf(Tree list, Tree repeated, Place place) {
    String name = repeated.element.getName();
    boolean isElement =
        repeated.children.size() != 1
            || repeated.children.get(0).isRepeated()
            || name.equals("array")
            || name.equals(list.element.getName() + "_tuple");
    return isElement ? value(repeated, false, place) : field(repeated.children.get(0), place);
  }

  private Node struct(Tree tree, boolean optional, Place place) {
    List<Node> children = tree.children.stream().map(child -> field(child, place)).toList();
    return place.node(
        fieldOf(tree, new DataType.Struct(children.stream().map(Node::field).toList()), optional),
        children,
        null);
  }

  private static Node list(Tree tree, boolean optional, Place place, Node element) {
    return place.node(
        fieldOf(tree, new DataType.ListOf(element.field(), false), optional),
        List.of(element),
        null);
  }

  /** Arrow's keys are never null, whatever a writer has declared. */
  private Node map(Tree tree, boolean optional, Place place, Tree pairs) {
    Node key = field(pairs.children.get(0), place.element());
    Node value = field(pairs.children.get(1), place.element());
    key =
        key.with(
            new Field(key.field().name(), key.field().type(), false, key.field().metadata()),
            key.children());
    Node entries =
        place
            .element()
            .node(
                Field.required("entries", DataType.structOf(key.field(), value.field())),
                List.of(key, value),
                null);
    return place.node(
        fieldOf(tree, new DataType.MapOf(entries.field(), false), optional),
        List.of(entries),
        null);
  }

  private static Field fieldOf(Tree tree, DataType type, boolean nullable) {
    SchemaElement element = tree.element;
    return new Field(
        element.getName(),
        type,
        nullable,
        element.isSetField_id() && element.getField_id() >= 0
            ? Metadata.of(FIELD_ID, Integer.toString(element.getField_id()))
            : Metadata.EMPTY);
  }
}
