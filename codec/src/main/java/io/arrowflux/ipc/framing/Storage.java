package io.arrowflux.ipc.framing;

import io.arrowflux.memory.Bytes;

/** Random access to a file. */
public interface Storage {
  Bytes read(long offset, int length);

  /** Whether {@link #read} gives views of memory that is already there. */
  default boolean isInMemory() {
    return true;
  }

  default void copy(long offset, byte[] target, int at, int length) {
    read(offset, length).copyTo(0, target, at, length);
  }
}
