package io.arrowflux.layout;

import io.arrowflux.memory.Bytes;

/** Takes the nodes and buffers of a column, depth first. The mirror of {@link BufferSource}. */
public interface BufferSink {
  void node(int length, int nullCount);

  void buffer(Bytes bytes);

  void variadicCount(int count);

  /** Takes a column's dictionary, and returns the indices to write in the column's place. */
  Layout dictionary(DictionaryLayout column);
}
