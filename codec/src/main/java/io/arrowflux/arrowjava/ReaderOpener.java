package io.arrowflux.arrowjava;

import org.apache.arrow.vector.ipc.ArrowReader;

/** Opens a reader for one subscription, on a thread that may block. */
@FunctionalInterface
@SuppressWarnings("exports") // as in ArrowJava
public interface ReaderOpener {
  /**
   * Opens a reader, which the bridge closes.
   *
   * @param resources takes what else must be closed, such as an allocator or a statement
   */
  ArrowReader open(Resources resources) throws Exception;
}
