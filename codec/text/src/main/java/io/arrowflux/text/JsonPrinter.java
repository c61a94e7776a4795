package io.arrowflux.text;

import io.arrowflux.column.Column;
import io.arrowflux.column.DictionaryColumn;
import io.arrowflux.column.ListColumn;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.column.RunEndColumn;
import io.arrowflux.column.StructColumn;
import io.arrowflux.column.UnionColumn;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** Prints rows and values as JSON. {@link JsonScalars} writes the leaves. */
final class JsonPrinter {
  private static final JsonFactory JSON =
      JsonFactory.builder().rootValueSeparator("").characterEscapes(new JsonEscapes()).build();

  private final JsonGenerator json;

  /** By identity, since hashing the fields for each row would cost more than writing it. */
  private final IdentityHashMap<Object, List<String>> keysByFields = new IdentityHashMap<>();

  private JsonPrinter(JsonGenerator json) {
    this.json = json;
  }

  static String print(Consumer<JsonPrinter> write) {
    var text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(ObjectWriteContext.empty(), text)) {
      write.accept(new JsonPrinter(json));
    }
    return text.toString();
  }

  void writeRow(RecordBatch batch, int row) {
    writeObject(batch.schema().fields(), batch::column, row);
    json.writeRaw('\n');
  }

  void writeValue(Column column, int row) {
    if (column.isNull(row)) {
      json.writeNull();
    } else if (column instanceof StructColumn struct) {
      writeObject(struct.type().children(), struct::child, row);
    } else if (column instanceof ListColumn list) {
      writeList(list, row);
    } else if (column instanceof UnionColumn union) {
      writeValue(union.child(union.childIndex(row)), union.childRow(row));
    } else if (column instanceof RunEndColumn runs) {
      writeValue(runs.values(), runs.runOf(row));
    } else if (column instanceof DictionaryColumn encoded) {
      writeValue(encoded.dictionary(), encoded.indices().getInt(row));
    } else {
      JsonScalars.write(column, row, json);
    }
  }

  private void writeObject(List<Field> fields, IntFunction<Column> columns, int row) {
    List<String> keys = keysByFields.computeIfAbsent(fields, unseen -> distinctNames(fields));
    json.writeStartObject();
    for (int i = 0; i < keys.size(); i++) {
      json.writeName(keys.get(i));
      writeValue(columns.apply(i), row);
    }
    json.writeEndObject();
  }

  private void writeList(ListColumn list, int row) {
    int start = list.start(row);
    int end = start + list.size(row);
    if (list.type() instanceof DataType.MapOf && list.elements() instanceof StructColumn entries) {
      writeMap(entries.child(0), entries.child(1), start, end);
      return;
    }
    json.writeStartArray();
    for (int element = start; element < end; element++) {
      writeValue(list.elements(), element);
    }
    json.writeEndArray();
  }

  private void writeMap(Column keys, Column values, int start, int end) {
    if (areDistinctTexts(keys, start, end)) {
      json.writeStartObject();
      for (int entry = start; entry < end; entry++) {
        json.writeName(keys.getString(entry));
        writeValue(values, entry);
      }
      json.writeEndObject();
      return;
    }
    json.writeStartArray();
    for (int entry = start; entry < end; entry++) {
      json.writeStartArray();
      writeValue(keys, entry);
      writeValue(values, entry);
      json.writeEndArray();
    }
    json.writeEndArray();
  }

  private static boolean areDistinctTexts(Column keys, int start, int end) {
    DataType type =
        keys.type() instanceof DataType.Dictionary encoded ? encoded.values() : keys.type();
    return type instanceof DataType.Utf8
        && IntStream.range(start, end)
                .mapToObj(keys::getString)
                .filter(Objects::nonNull)
                .distinct()
                .count()
            == end - start;
  }

  /** JSON parsers keep only one of equal keys, so a repeated name gets a number that is free. */
  static List<String> distinctNames(List<Field> fields) {
    Set<String> given = fields.stream().map(Field::name).collect(Collectors.toSet());
    Map<String, Integer> uses = new HashMap<>();
    List<String> names = new ArrayList<>();
    for (Field field : fields) {
      int use = uses.merge(field.name(), 1, Integer::sum);
      while (use > 1 && given.contains(field.name() + "_" + use)) {
        use = uses.merge(field.name(), 1, Integer::sum);
      }
      names.add(use == 1 ? field.name() : field.name() + "_" + use);
    }
    return names;
  }
}
