package io.arrowflux.ipc;

import io.arrowflux.schema.Schema;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;

/** One whole message, with its columns neither checked nor decompressed. Immutable. */
public interface Frame {
  /** What a frame carries. */
  enum Kind {
    /** The schema that starts a stream. */
    SCHEMA,
    /** A dictionary, its replacement, or a delta. */
    DICTIONARY_BATCH,
    /** Rows. */
    RECORD_BATCH,
    /** The end marker, which has neither metadata nor a body. */
    END
  }

  /** What this frame carries. */
  Kind kind();

  /**
   * The frame's byte offset in the input. For a file's schema and end frames, this may be the
   * footer's offset.
   */
  long offset();

  /** The schema, if that is what this frame carries. It is parsed on each call. */
  Optional<Schema> schema();

  /** The rows of a record batch or the values of a dictionary batch; else 0. */
  long rowCount();

  /** How many of the body's bytes belong to no buffer. */
  long paddingBytes();

  /** A read-only view of the {@code Message} FlatBuffer, with its padding. */
  ByteBuffer metadata();

  /** A read-only view of the body. */
  ByteBuffer body();

  /** The body's length in bytes. */
  default long bodyLength() {
    return body().remaining();
  }

  /**
   * Read-only views that make up the body. For a batch from the encoder, this avoids copying its
   * columns into one buffer.
   */
  default List<ByteBuffer> bodyChunks() {
    return List.of(body());
  }
}
