package io.arrowflux.ipc.decode;

import io.arrowflux.layout.Dictionary;
import org.jspecify.annotations.Nullable;

/** The dictionaries that a batch is read with. */
interface DictionaryLookup {
  /** Null if none was sent under this id. */
  @Nullable Dictionary get(long id);
}
