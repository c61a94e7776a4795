package io.arrowflux.sql.load;

import io.arrowflux.column.Column;
import io.arrowflux.column.DictionaryColumn;
import io.arrowflux.column.ListColumn;
import io.arrowflux.column.RunEndColumn;
import io.arrowflux.column.StructColumn;
import io.arrowflux.column.UnionColumn;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Extension;
import io.arrowflux.schema.Field;
import io.arrowflux.sql.dialect.Fields;
import io.arrowflux.value.Misfit;
import io.arrowflux.value.Texts;
import java.util.Base64;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;

/**
 * Writes a value of any type as JSON, for a column of JSON or text. The codec has no JSON library.
 */
final class JsonText {
  private final StringBuilder json = new StringBuilder();

  private JsonText() {}

  static String of(Field field, Column column, int row) {
    var text = new JsonText();
    text.value(field, column, row);
    return text.json.toString();
  }

  private void value(Field field, Column column, int row) {
    List<Field> parts = column.type().children();
    if (column.isNull(row)) {
      json.append("null");
    } else if (column instanceof DictionaryColumn coded) {
      value(field, coded.dictionary(), coded.indices().getInt(row));
    } else if (column instanceof RunEndColumn runs) {
      value(field, runs.values(), runs.runOf(row));
    } else if (column instanceof UnionColumn union) {
      value(
          parts.get(union.childIndex(row)),
          union.child(union.childIndex(row)),
          union.childRow(row));
    } else if (column instanceof StructColumn struct) {
      object(
          parts.size(), i -> parts.get(i).name(), i -> value(parts.get(i), struct.child(i), row));
    } else if (column instanceof ListColumn list) {
      list(list, row);
    } else {
      scalar(field, Objects.requireNonNull(column.get(row)));
    }
  }

  private void list(ListColumn list, int row) {
    int start = list.start(row);
    if (list.type() instanceof DataType.MapOf map
        && list.elements() instanceof StructColumn entries) {
      object(
          list.size(row),
          i -> textOf(map.key(), Objects.requireNonNull(entries.child(0).get(start + i))),
          i -> value(map.value(), entries.child(1), start + i));
      return;
    }
    json.append('[');
    for (int i = 0; i < list.size(row); i++) {
      json.append(i == 0 ? "" : ",");
      value(list.type().children().get(0), list.elements(), start + i);
    }
    json.append(']');
  }

  private void object(int size, IntFunction<String> nameAt, IntConsumer writeValue) {
    Set<String> names = new HashSet<>();
    json.append('{');
    for (int i = 0; i < size; i++) {
      String name = nameAt.apply(i);
      if (!names.add(name)) {
        throw new Misfit("JSON would keep only one value of the key " + name);
      }
      json.append(i == 0 ? "" : ",");
      quoted(name);
      json.append(':');
      writeValue.accept(i);
    }
    json.append('}');
  }

  private void scalar(Field field, Object value) {
    if ((value instanceof Double || value instanceof Float)
        && !Double.isFinite(((Number) value).doubleValue())) {
      throw new Misfit("JSON has no " + value);
    } else if (value instanceof Number
        || value instanceof Boolean
        || Fields.is(Extension.JSON, field)) {
      json.append(Texts.print(value));
    } else {
      quoted(textOf(field, value));
    }
  }

  private static String textOf(Field field, Object value) {
    if (value instanceof byte[] bytes) {
      return Fields.is(Extension.UUID, field)
          ? Fields.uuidOf(bytes).toString()
          : Base64.getEncoder().encodeToString(bytes);
    } else if (value instanceof List || value instanceof Map) {
      throw new Misfit("a key in JSON cannot be nested");
    }
    return Texts.print(value);
  }

  private void quoted(String text) {
    json.append('"');
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      if (c < ' ') {
        json.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        json.append(c == '"' || c == '\\' ? "\\" : "").append(c);
      }
    }
    json.append('"');
  }
}
