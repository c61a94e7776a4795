package io.arrowflux.ipc.decode;

import io.arrowflux.error.ArrowException;
import io.arrowflux.flatbuf.FlatReader;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.format.Framing;
import io.arrowflux.ipc.format.Limits;
import io.arrowflux.ipc.format.MessageTable;
import io.arrowflux.memory.Bytes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Frames the streaming format: prefix, metadata, body, and again. */
final class StreamFramer implements Framer {
  private static final String WHY_CUT = "check whether its writer failed or its transfer was cut";

  /** Just below the first word of a zip archive, which would otherwise pass for a length. */
  private static final int LEGACY_METADATA_LIMIT = 64 << 20;

  private enum Part {
    PREFIX,
    METADATA,
    BODY
  }

  private enum Place {
    START("a schema"),
    IN_STREAM("the next message"),
    AFTER_END("nothing or a further stream after the end marker");

    final String expected;

    Place(String expected) {
      this.expected = expected;
    }
  }

  private final DecodeOptions options;
  private final Message.Origin origin;
  private Place place = Place.START;

  /** Whether this stream has shown a continuation marker, so that each message must have one. */
  private boolean marked;

  private long index;
  private long offset;

  private Part part = Part.PREFIX;
  private final ByteBuffer prefix =
      ByteBuffer.allocate(Framing.PREFIX_BYTES).order(ByteOrder.LITTLE_ENDIAN);
  private int prefixLength;
  private int metadataLength;
  private @Nullable MessageTable table;

  /** The part of the metadata or body that has come, if it spans chunks. */
  private @Nullable Gather partial;

  StreamFramer(DecodeOptions options) {
    this(options, Message.Origin.STREAM);
  }

  private StreamFramer(DecodeOptions options, Message.Origin origin) {
    this.options = options;
    this.origin = origin;
  }

  static StreamFramer afterSchema(DecodeOptions options) {
    var framer = new StreamFramer(options);
    framer.place = Place.IN_STREAM;
    return framer;
  }

  /** For the messages of a file, the first of which need not be a schema. */
  static StreamFramer inFileAt(long offset, DecodeOptions options) {
    var framer = new StreamFramer(options, Message.Origin.FILE);
    framer.place = Place.IN_STREAM;
    framer.marked = true;
    framer.offset = offset;
    return framer;
  }

  @Override
  public @Nullable Message next(ByteBuffer input) {
    try {
      if (part == Part.PREFIX) {
        if (!readPrefix(input)) {
          return null;
        }
        if (metadataLength == 0) {
          return finish(null, Bytes.EMPTY);
        }
        part = Part.METADATA;
      }
      if (part == Part.METADATA) {
        if (!readMetadata(input)) {
          return null;
        }
        part = Part.BODY;
      }
      Bytes body = readBody(input, (int) Objects.requireNonNull(table).bodyLength());
      return body == null ? null : finish(table, body);
    } catch (ArrowException e) {
      throw e.inMessage(index, offset);
    }
  }

  @Override
  public @Nullable Message nextAfterEnd() {
    if (!isBetweenMessages()) {
      throw cutShort().inMessage(index, offset);
    }
    if (place != Place.AFTER_END && options.requireEndMarker()) {
      throw noEndMarker().inMessage(index, offset);
    }
    return null;
  }

  @Override
  public long reservedBytes() {
    return prefix.position()
        + (part == Part.BODY ? metadataLength : 0L)
        + (partial == null ? 0 : partial.reserved());
  }

  boolean isBetweenMessages() {
    return part == Part.PREFIX && prefix.position() == 0;
  }

  /** Where the message that is being read starts. */
  long offset() {
    return offset;
  }

  ArrowException foreign(Bytes taken, ByteBuffer rest) {
    byte[] start =
        Arrays.copyOf(
            taken.toArray(),
            (int) Math.min(ForeignInput.BYTES_SHOWN, (long) taken.length() + rest.remaining()));
    rest.get(rest.position(), start, taken.length(), start.length - taken.length());
    return ArrowException.Kind.NOT_ARROW.because(
        "expected %s, found %s", place.expected, ForeignInput.describe(start));
  }

  private boolean readPrefix(ByteBuffer input) {
    if (!fillPrefix(input, Integer.BYTES)) {
      return false;
    }
    if (prefix.getInt(0) != Framing.CONTINUATION) {
      return readLegacyPrefix(input);
    }
    if (!fillPrefix(input, Framing.PREFIX_BYTES)) {
      return false;
    }
    marked = true;
    setLengths(Framing.PREFIX_BYTES, prefix.getInt(Integer.BYTES));
    return true;
  }

  /**
   * Before Arrow 0.15 a message began with its bare length. Any bytes are some length, so this one
   * and the FlatBuffer's root offset after it must look right before anything waits for more.
   */
  private boolean readLegacyPrefix(ByteBuffer input) {
    int length = prefix.getInt(0);
    // Some writers mark their messages, yet end the old way. If those zeros are damage instead,
    // what follows them gives that away, provided that it is read.
    if (length == 0 && place == Place.IN_STREAM && !(marked && options.stopAtEndMarker())) {
      setLengths(Framing.LEGACY_PREFIX_BYTES, 0);
      return true;
    }
    if (marked
        || length < Framing.PREFIX_BYTES
        || length % Integer.BYTES != 0
        || length >= LEGACY_METADATA_LIMIT) {
      throw foreign(input);
    }
    if (!fillPrefix(input, Framing.PREFIX_BYTES)) {
      return false;
    }
    int root = prefix.getInt(Integer.BYTES);
    if (root <= 0 || root >= length || root % Integer.BYTES != 0) {
      throw foreign(input);
    }
    setLengths(Framing.LEGACY_PREFIX_BYTES, length);
    partial = new Gather(length);
    partial.fill(prefix.slice(Integer.BYTES, Integer.BYTES));
    return true;
  }

  private boolean fillPrefix(ByteBuffer input, int count) {
    int lacking = count - prefix.position();
    if (lacking == Integer.BYTES && input.remaining() >= Integer.BYTES) {
      int word = input.getInt();
      prefix.putInt(input.order() == ByteOrder.LITTLE_ENDIAN ? word : Integer.reverseBytes(word));
    }
    while (prefix.position() < count && input.hasRemaining()) {
      prefix.put(input.get());
    }
    return prefix.position() >= count;
  }

  private void setLengths(int ofPrefix, int ofMetadata) {
    if (ofMetadata < 0) {
      throw ArrowException.Kind.MALFORMED.because(
          "a message has the metadata length %d", ofMetadata);
    }
    Limits.checkMetadata(ofMetadata, options);
    prefixLength = ofPrefix;
    metadataLength = ofMetadata;
  }

  private boolean readMetadata(ByteBuffer input) {
    FlatReader reader;
    if (partial == null && input.remaining() >= metadataLength) {
      reader = new FlatReader(input, skip(input, metadataLength), metadataLength);
    } else {
      byte[] gathered = gather(input, metadataLength);
      if (gathered == null) {
        return false;
      }
      reader = new FlatReader(gathered);
    }
    table = new MessageTable(reader);
    Limits.checkBody(table.bodyLength(), options);
    requireInPlace(table.kind());
    return true;
  }

  private @Nullable Bytes readBody(ByteBuffer input, int length) {
    if (partial == null && input.remaining() >= length) {
      int start = skip(input, length);
      return options.zeroCopy()
          ? Bytes.viewOf(input, start, length)
          : Bytes.copyOf(input, start, length);
    }
    byte[] gathered = gather(input, length);
    return gathered == null ? null : Bytes.of(gathered);
  }

  private byte @Nullable [] gather(ByteBuffer input, int length) {
    if (partial == null && !input.hasRemaining()) {
      return null; // the next chunk may hold it whole
    }
    Gather gather = partial == null ? new Gather(length) : partial;
    boolean whole = gather.fill(input);
    partial = whole ? null : gather;
    return whole ? gather.array() : null;
  }

  private Message finish(@Nullable MessageTable finished, Bytes body) {
    if (finished == null) {
      requireInPlace(Frame.Kind.END);
      marked = false;
    }
    var message = new Message(finished, body, index, offset, origin, options);
    place = finished == null ? Place.AFTER_END : Place.IN_STREAM;
    index++;
    offset += (long) prefixLength + metadataLength + body.length();
    part = Part.PREFIX;
    prefix.clear();
    table = null;
    return message;
  }

  private void requireInPlace(Frame.Kind kind) {
    if (kind != Frame.Kind.SCHEMA && place != Place.IN_STREAM) {
      String found =
          kind == Frame.Kind.END
              ? "an end marker"
              : "a batch, which cannot be read without its schema";
      throw ArrowException.Kind.MALFORMED.because("expected %s, found %s", place.expected, found);
    }
    if (kind == Frame.Kind.SCHEMA
        && place == Place.IN_STREAM
        && index > 0
        && options.requireEndMarker()) {
      throw noEndMarker();
    }
  }

  private ArrowException cutShort() {
    if (part != Part.PREFIX) {
      long length = table == null ? metadataLength : table.bodyLength();
      return ArrowException.Kind.TRUNCATED.because(
          "the input ends with %d of the %d bytes of a message's %s missing; %s",
          partial == null ? length : partial.missing(),
          length,
          part == Part.BODY ? "body" : "metadata",
          WHY_CUT);
    }
    boolean mayBeLegacy =
        !marked && (place == Place.IN_STREAM || prefix.position() >= Integer.BYTES);
    if (prefix.get(0) != (byte) Framing.CONTINUATION && !mayBeLegacy) {
      return foreign(ByteBuffer.allocate(0));
    }
    return ArrowException.Kind.TRUNCATED.because(
        "the input ends with %d bytes of a message's prefix missing; %s",
        Framing.PREFIX_BYTES - prefix.position(), WHY_CUT);
  }

  private ArrowException foreign(ByteBuffer rest) {
    return foreign(Bytes.of(prefix.array(), 0, prefix.position()), rest);
  }

  private static ArrowException noEndMarker() {
    return ArrowException.Kind.TRUNCATED.because(
        "the stream ends without an end marker, so its writer may have failed; the option is requireEndMarker");
  }

  /** Passes some bytes, and returns where they start. */
  private static int skip(ByteBuffer input, int count) {
    int start = input.position();
    input.position(start + count);
    return start;
  }
}
