package io.arrowflux.ipc.encode;

import io.arrowflux.ipc.format.DictionaryFields;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Schema;
import java.util.HashSet;
import java.util.Set;

/** Gives each dictionary of a schema an id of its own: the declared one, where that is free. */
final class DictionaryIds {
  private final Set<Long> declared;
  private final Set<Long> claimed = new HashSet<>();
  private long nextFree;

  DictionaryIds(Schema schema) {
    declared = new HashSet<>(DictionaryFields.declaredIds(schema.fields()));
  }

  long claim(long declaredId) {
    if (declaredId != DataType.Dictionary.UNSHARED && claimed.add(declaredId)) {
      return declaredId;
    }
    while (declared.contains(nextFree)) {
      nextFree++;
    }
    return nextFree++;
  }
}
