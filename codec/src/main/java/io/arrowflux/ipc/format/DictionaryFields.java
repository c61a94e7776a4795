package io.arrowflux.ipc.format;

import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.ArrayList;
import java.util.List;

/** Finds a schema's dictionary-encoded fields, depth first. */
public final class DictionaryFields {
  /** One of them. */
  public record Found(String name, DataType.Dictionary type) {
    /** The one column of this dictionary's messages. */
    public List<Field> valueFields() {
      return List.of(Field.nullable(name, type.values()));
    }
  }

  private DictionaryFields() {}

  /** Those whose indices lie in a message with these fields. */
  public static List<Found> inMessage(List<Field> fields) {
    List<Found> found = new ArrayList<>();
    collect(fields, false, found);
    return found;
  }

  /** Also those within dictionaries' values, each after the one that holds it. */
  public static List<Found> atAnyDepth(List<Field> fields) {
    List<Found> found = new ArrayList<>();
    collect(fields, true, found);
    return found;
  }

  public static List<Long> declaredIds(List<Field> fields) {
    return atAnyDepth(fields).stream().map(found -> found.type.id()).toList();
  }

  /** Whether some field with these names, outermost first, is dictionary-encoded. */
  public static boolean isAt(List<Field> fields, List<String> path) {
    return !path.isEmpty()
        && fields.stream()
            .filter(field -> field.name().equals(path.get(0)))
            .anyMatch(
                field ->
                    field.type() instanceof DataType.Dictionary
                        || isAt(field.type().children(), path.subList(1, path.size())));
  }

  private static void collect(List<Field> fields, boolean intoValues, List<Found> found) {
    for (Field field : fields) {
      if (field.type() instanceof DataType.Dictionary dictionary) {
        found.add(new Found(field.name(), dictionary));
        collect(intoValues ? dictionary.values().children() : List.of(), intoValues, found);
      } else {
        collect(field.type().children(), intoValues, found);
      }
    }
  }
}
