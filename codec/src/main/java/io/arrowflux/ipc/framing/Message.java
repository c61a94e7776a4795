package io.arrowflux.ipc.framing;

import io.arrowflux.error.ArrowException;
import io.arrowflux.flatbuf.FlatReader;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.format.BatchTable;
import io.arrowflux.ipc.format.Limits;
import io.arrowflux.ipc.format.MessageTable;
import io.arrowflux.ipc.format.SchemaReader;
import io.arrowflux.memory.Bytes;
import io.arrowflux.schema.Schema;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A whole message that has come in, and where it was found. */
public final class Message implements Frame {
  /** The objects that describe a message. */
  public static final int OVERHEAD = 256;

  /** How a message was found. */
  public enum Origin {
    STREAM,
    /** A file, read front to back: the dictionaries of a batch may be yet to come. */
    FILE,
    /** A file, read by its footer: every dictionary comes before any batch. */
    FOOTER
  }

  /** Null for the end marker. */
  private final @Nullable MessageTable table;

  private final Body body;
  private final long index;
  private final long offset;
  private final Origin origin;
  private final DecodeOptions options;
  private @Nullable Selection selection;
  private @Nullable Object aside;

  Message(
      @Nullable MessageTable table,
      Body body,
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

  /** A message that came whole. Without metadata, it is the end marker. */
  public static Message of(ByteBuffer metadata, ByteBuffer body, DecodeOptions options) {
    MessageTable table = tableOf(metadata, options);
    Bytes bytes = announcedPart(Bytes.viewOf(body), table, options);
    return new Message(
        table,
        Body.shared(options.zeroCopy() ? bytes : Bytes.of(bytes.toArray())),
        0,
        0,
        Origin.STREAM,
        options);
  }

  static Message ofAside(Object content, long chargedBytes) {
    var body = new Body(Bytes.EMPTY, null, chargedBytes, null);
    var message = new Message(null, body, 0, 0, Origin.STREAM, DecodeOptions.defaults());
    message.aside = content;
    return message;
  }

  /** Any frame, as the message at a place of this input, within its limits. */
  static Message of(Frame frame, long index, long offset, DecodeOptions options) {
    Message known = frame instanceof Message message ? message : null;
    MessageTable table = known == null ? tableOf(frame.metadata(), options) : known.table;
    Limits.checkMetadata(table == null ? 0 : table.reader().size(), options);
    Bytes whole =
        known != null
            ? known.body.stored()
            : frame instanceof OutgoingMessage own ? own.joinedBody() : Bytes.viewOf(frame.body());
    Bytes body = announcedPart(whole, table, options);
    return new Message(
        table,
        new Body(body, null, body.length(), null),
        index,
        known != null && known.isInFile() ? known.offset : offset,
        known == null ? Origin.STREAM : known.origin,
        options);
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
    long padding = bodyLength();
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
    return body.stored().toByteBuffer();
  }

  @Override
  public long bodyLength() {
    return table == null ? 0 : table.bodyLength();
  }

  @Override
  public String toString() {
    return kind() + " at byte " + offset;
  }

  /** What an {@link Assembler#aside} holds; null for a message of Arrow's. */
  public @Nullable Object aside() {
    return aside;
  }

  public MessageTable table() {
    return Objects.requireNonNull(table);
  }

  public Body storedBody() {
    return body;
  }

  /** The metadata's and the body's bytes, as they were sent. */
  public long size() {
    return metadataBytes() + bodyLength();
  }

  /** The same, less what was skipped. */
  public long storedSize() {
    return metadataBytes() + body.stored().length();
  }

  /** What its reader gives back once it is done with it. A footer's messages are not charged. */
  public long chargedBytes() {
    return table == null || origin == Origin.FOOTER
        ? 0
        : OVERHEAD + metadataBytes() + body.chargedBytes();
  }

  public boolean isInFile() {
    return origin != Origin.STREAM;
  }

  public Origin origin() {
    return origin;
  }

  public ArrowException locate(ArrowException fault) {
    return fault.inMessage(index, offset);
  }

  /**
   * Tells the framer, through a schema's message, what is wanted of the bodies that follow. It is
   * only a hint, which needs no fence: a framer that misses it copies more.
   */
  public void select(Selection wanted) {
    selection = wanted;
  }

  Selection selection() {
    return Objects.requireNonNullElse(selection, Selection.ALL);
  }

  static @Nullable MessageTable tableOf(ByteBuffer metadata, DecodeOptions options) {
    Limits.checkMetadata(metadata.remaining(), options);
    return metadata.hasRemaining()
        ? new MessageTable(new FlatReader(metadata, metadata.position(), metadata.remaining()))
        : null;
  }

  private static Bytes announcedPart(
      Bytes body, @Nullable MessageTable table, DecodeOptions options) {
    if (table == null && body.length() > 0) {
      throw ArrowException.Kind.MALFORMED.because("a message has a body, but no metadata");
    }
    long length = table == null ? 0 : table.bodyLength();
    Limits.checkBody(length, options);
    if (length > body.length()) {
      throw ArrowException.Kind.TRUNCATED.because(
          "%d of the %d bytes of a message's body are missing", length - body.length(), length);
    }
    return body.slice(0, (int) length);
  }

  private long metadataBytes() {
    return table == null ? 0 : table.reader().size();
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
