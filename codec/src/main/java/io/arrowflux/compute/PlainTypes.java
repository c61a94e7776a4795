package io.arrowflux.compute;

import io.arrowflux.layout.LayoutKind;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.List;

/** For formats that have one way to store each kind of value. */
public final class PlainTypes {
  private PlainTypes() {}

  /** A type that holds the same values with no dictionaries, runs or views, at any depth. */
  public static DataType of(DataType given) {
    DataType type = LayoutKind.fullyDecoded(given);
    if (type.equals(DataType.UTF8_VIEW) || type.equals(DataType.BINARY_VIEW)) {
      return type instanceof DataType.Utf8 ? DataType.UTF8 : DataType.BINARY;
    }
    List<Field> children = type.children().stream().map(PlainTypes::of).toList();
    if (type instanceof DataType.Struct) {
      return new DataType.Struct(children);
    } else if (type instanceof DataType.MapOf map) {
      return new DataType.MapOf(children.get(0), map.keysSorted());
    } else if (type instanceof DataType.FixedSizeList list) {
      return new DataType.FixedSizeList(children.get(0), list.size());
    } else if (type instanceof DataType.ListOf || type instanceof DataType.ListView) {
      return new DataType.ListOf(
          children.get(0), type instanceof DataType.ListOf list && list.large());
    }
    return type;
  }

  public static Field of(Field field) {
    return field.withType(of(field.type()));
  }
}
