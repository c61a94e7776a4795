package io.arrowflux.parquet;

import io.arrowflux.compute.PlainTypes;
import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.LayoutKind;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MapType;
import org.apache.parquet.format.SchemaElement;

/** An Arrow schema as Parquet's list of elements, and the leaf columns that they make. */
final class WrittenSchema {
  /** A column of the file, with its greatest levels. */
  record Leaf(SchemaElement element, List<String> path, int defined, int lists) {}

  final List<SchemaElement> elements = new ArrayList<>();

  /** For each field of the schema. */
  final List<List<Leaf>> leaves = new ArrayList<>();

  /** Fails for a type that Parquet cannot hold. */
  WrittenSchema(Schema schema) {
    if (schema.fields().isEmpty()) {
      throw ArrowException.Kind.UNSUPPORTED.because("a Parquet file needs at least one column");
    }
    elements.add(new SchemaElement("schema").setNum_children(schema.fields().size()));
    for (Field field : schema.fields()) {
      leaves.add(new ArrayList<>());
      add(PlainTypes.of(field), field.name(), List.of(), 0, 0);
    }
  }

  static boolean isOptional(Field field) {
    return field.nullable() || LayoutKind.fullyDecoded(field.type()) instanceof DataType.Null;
  }

  private void add(Field field, String name, List<String> outer, int outerDefined, int lists) {
    DataType type = field.type();
    List<String> path = with(outer, name);
    int defined = outerDefined + (isOptional(field) ? 1 : 0);
    boolean isStruct = type instanceof DataType.Struct && !type.children().isEmpty();
    if (!isStruct && !LayoutKind.of(type).isList() && !ParquetTypes.isScalar(type)) {
      throw ArrowException.Kind.UNSUPPORTED
          .because("Parquet cannot hold %s; cast the column, or drop it", type)
          .inField(field.name());
    }
    SchemaElement element =
        (type.children().isEmpty()
                ? ParquetTypes.elementOf(field)
                : new SchemaElement().setNum_children(isStruct ? type.children().size() : 1))
            .setName(name)
            .setRepetition_type(
                isOptional(field) ? FieldRepetitionType.OPTIONAL : FieldRepetitionType.REQUIRED);
    field
        .metadata()
        .get(FileSchema.FIELD_ID)
        .filter(id -> id.matches("\\d{1,9}"))
        .ifPresent(id -> element.setField_id(Integer.parseInt(id)));
    elements.add(element);
    try {
      if (isStruct) {
        type.children().forEach(child -> add(child, child.name(), path, defined, lists));
      } else if (type instanceof DataType.MapOf map) {
        element.setConverted_type(ConvertedType.MAP).setLogicalType(LogicalType.MAP(new MapType()));
        elements.add(repeated("key_value", 2));
        add(required(map.key()), "key", with(path, "key_value"), defined + 1, lists + 1);
        add(map.value(), "value", with(path, "key_value"), defined + 1, lists + 1);
      } else if (!type.children().isEmpty()) {
        element
            .setConverted_type(ConvertedType.LIST)
            .setLogicalType(LogicalType.LIST(new ListType()));
        elements.add(repeated("list", 1));
        add(type.children().get(0), "element", with(path, "list"), defined + 1, lists + 1);
      } else {
        leaves.get(leaves.size() - 1).add(new Leaf(element, path, defined, lists));
      }
    } catch (ArrowException e) {
      throw e.inField(field.name());
    }
  }

  static Field required(Field field) {
    return new Field(field.name(), field.type(), false, field.metadata());
  }

  private static SchemaElement repeated(String name, int children) {
    return new SchemaElement(name)
        .setRepetition_type(FieldRepetitionType.REPEATED)
        .setNum_children(children);
  }

  private static List<String> with(List<String> path, String name) {
    return Stream.concat(path.stream(), Stream.of(name)).toList();
  }
}
