package io.arrowflux.ipc.encode;

import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.format.DictionaryFields;
import io.arrowflux.layout.DictionaryLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;

/**
 * The dictionaries whose indices lie in one kind of message: the record batches, or the batches of
 * one outer dictionary. Only fields of one scope share an id, since readers differ on what happens
 * to an outer dictionary when its inner one is replaced.
 */
final class DictionaryScope {
  /** By field, in the order in which a message meets them. */
  private final List<DictionaryWriter> byField = new ArrayList<>();

  private final List<DictionaryWriter> distinct = new ArrayList<>();

  DictionaryScope(List<Field> fields, DictionaryIds ids, EncodeOptions options) {
    Map<Long, DictionaryWriter> byDeclaredId = new HashMap<>();
    for (DictionaryFields.Found field : DictionaryFields.inMessage(fields)) {
      DictionaryWriter writer = byDeclaredId.get(field.type().id());
      if (writer == null
          || field.type().id() == DataType.Dictionary.UNSHARED
          || !writer.serves(field.type())) {
        long id = ids.claim(field.type().id());
        writer =
            new DictionaryWriter(
                field, id, new DictionaryScope(field.valueFields(), ids, options), options);
        byDeclaredId.putIfAbsent(field.type().id(), writer);
        distinct.add(writer);
      } else {
        writer.serveAnotherField();
      }
      byField.add(writer);
    }
  }

  /** The id of each field that {@link DictionaryFields#atAnyDepth} lists. */
  List<Long> ids() {
    return byField.stream().flatMap(DictionaryWriter::ids).toList();
  }

  boolean isEmpty() {
    return byField.isEmpty();
  }

  /** Takes the dictionary of a message's field, and returns the indices to write. */
  Layout add(int field, DictionaryLayout column) {
    return byField.get(field).add(column);
  }

  /** Adds a message for each dictionary that the reader does not have yet. */
  void flush(Queue<BatchMessage> out) {
    for (int i = 0; i < distinct.size(); i++) {
      distinct.get(i).flush(out);
    }
  }
}
