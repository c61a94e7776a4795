package io.arrowflux.ipc.decode;

import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.format.BatchTable;
import io.arrowflux.ipc.format.MessageTable;
import io.arrowflux.ipc.format.SchemaReader;
import io.arrowflux.memory.Bytes;
import io.arrowflux.schema.Schema;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A whole message, and where it was found. */
public final class Message implements Frame {
  enum Origin {
    STREAM,
    /** A file, read front to back: the dictionaries of a batch may be yet to come. */
    FILE,
    /** A file, read by its footer: every dictionary comes before any batch. */
    FOOTER
  }

  /** Null for the end marker. */
  private final @Nullable MessageTable table;

  private final Bytes body;
  private final long index;
  private final long offset;
  private final Origin origin;
  private final DecodeOptions options;

  Message(
      @Nullable MessageTable table,
      Bytes body,
      long index,
      long offset,
      Origin origin,
      DecodeOptions options) {
    this.table = table;
    this.body = body;
    this.index = index;
    this.offset = offset;
    this.origin = origin;
    this.options = options;
  }

  @Override
  public Kind kind() {
    return table == null ? Kind.END : table.kind();
  }

  @Override
  public long offset() {
    return offset;
  }

  @Override
  public Optional<Schema> schema() {
    return kind() == Kind.SCHEMA
        ? Optional.of(locating(() -> new SchemaReader(table(), options).read()))
        : Optional.empty();
  }

  @Override
  public long rowCount() {
    return isBatch() ? locating(() -> new BatchTable(table()).rowCount()) : 0;
  }

  @Override
  public long paddingBytes() {
    long padding = body.length();
    if (isBatch()) {
      BatchTable batch = locating(() -> new BatchTable(table()));
      for (int i = 0; i < batch.bufferCount(); i++) {
        padding -= Math.max(0, Math.min(padding, batch.bufferLength(i)));
      }
    }
    return padding;
  }

  @Override
  public ByteBuffer metadata() {
    return table == null ? Bytes.EMPTY.toByteBuffer() : table.reader().toByteBuffer();
  }

  @Override
  public ByteBuffer body() {
    return body.toByteBuffer();
  }

  @Override
  public String toString() {
    return kind() + " at byte " + offset;
  }

  MessageTable table() {
    return Objects.requireNonNull(table);
  }

  Bytes bodyBytes() {
    return body;
  }

  /** The metadata's and the body's bytes. */
  long size() {
    return table == null ? 0 : (long) table.reader().size() + body.length();
  }

  boolean isInFile() {
    return origin != Origin.STREAM;
  }

  Origin origin() {
    return origin;
  }

  ArrowException locate(ArrowException fault) {
    return fault.inMessage(index, offset);
  }

  private boolean isBatch() {
    return kind() == Kind.RECORD_BATCH || kind() == Kind.DICTIONARY_BATCH;
  }

  private <T> T locating(Supplier<T> read) {
    try {
      return read.get();
    } catch (ArrowException e) {
      throw locate(e);
    }
  }
}
