package io.arrowflux.arrowjava;

import static io.arrowflux.error.ArrowException.Kind.MISMATCH;

import io.arrowflux.ArrowMessages;
import io.arrowflux.column.Layouts;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.format.DictionaryFields;
import io.arrowflux.layout.Dictionary;
import io.arrowflux.layout.Layout;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.util.DictionaryUtility;

/**
 * Copies the batches of one root. While a dictionary does not change, the batches share one copy of
 * it.
 */
final class RootCopier {
  private record Copied(VectorBuffers buffers, List<Dictionary> inner, Dictionary dictionary) {}

  private final DictionaryProvider provider;
  private final Schema schema;
  private final Map<Long, Copied> copied = new HashMap<>();

  RootCopier(VectorSchemaRoot root, DictionaryProvider provider) {
    this.provider = provider;
    schema = schemaOf(root);
  }

  Schema schema() {
    return schema;
  }

  RecordBatch copy(VectorSchemaRoot root) {
    Map<Long, Dictionary> dictionaries = new HashMap<>();
    refresh(schema.fields(), dictionaries);
    int rows = root.getRowCount();
    Layout[] columns = new Layout[schema.fields().size()];
    for (int i = 0; i < columns.length; i++) {
      Field field = schema.field(i);
      Layout column =
          VectorBuffers.viewOf(root.getVector(i), field).copy().read(field, dictionaries);
      if (column.length < rows) {
        throw MISMATCH
            .because("the root has %d rows, but its vector has %d", rows, column.length)
            .inField(field.name());
      }
      columns[i] = column.slice(0, rows);
    }
    return Layouts.batch(schema, rows, Metadata.EMPTY, List.of(columns));
  }

  /** Converts the schema through its IPC message, so that no second mapping of types is needed. */
  private Schema schemaOf(VectorSchemaRoot root) {
    var declared = root.getSchema();
    try {
      var inMessage =
          new org.apache.arrow.vector.types.pojo.Schema(
              declared.getFields().stream()
                  .map(field -> DictionaryUtility.toMessageFormat(field, provider, new HashSet<>()))
                  .toList(),
              declared.getCustomMetadata());
      return ArrowMessages.decodeSchema(ByteBuffer.wrap(inMessage.serializeAsMessage()));
    } catch (IllegalArgumentException e) {
      throw new ArrowException(
          MISMATCH, "the root needs its DictionaryProvider: " + e.getMessage(), e);
    }
  }

  /** Brings the dictionaries that some fields use up to date, inner ones first. */
  private List<Dictionary> refresh(List<Field> fields, Map<Long, Dictionary> current) {
    List<Dictionary> used = new ArrayList<>();
    for (DictionaryFields.Found found : DictionaryFields.inMessage(fields)) {
      long id = found.type().id();
      if (!current.containsKey(id)) {
        current.put(id, dictionary(id, found.valueFields().get(0), current));
      }
      used.add(current.get(id));
    }
    return used;
  }

  private Dictionary dictionary(long id, Field values, Map<Long, Dictionary> current) {
    List<Dictionary> inner = refresh(List.of(values), current);
    VectorBuffers buffers = VectorBuffers.viewOf(provider.lookup(id).getVector(), values);
    Copied known = copied.get(id);
    if (known == null || !known.buffers.equals(buffers) || !known.inner.equals(inner)) {
      VectorBuffers own = buffers.copy();
      known = new Copied(own, inner, new Dictionary(own.read(values, current)));
      copied.put(id, known);
    }
    return known.dictionary;
  }
}
