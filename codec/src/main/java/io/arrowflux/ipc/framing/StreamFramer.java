package io.arrowflux.ipc.framing;

import io.arrowflux.error.ArrowException;
import io.arrowflux.flatbuf.FlatReader;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.format.Framing;
import io.arrowflux.ipc.format.Limits;
import io.arrowflux.ipc.format.MessageTable;
import io.arrowflux.ipc.framing.MessageOrder.Place;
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

  private final Bodies bodies;
  private final DecodeOptions options;
  private final Message.Origin origin;
  private final MessageOrder order;

  /** Whether this stream has shown a continuation marker, so that each message must have one. */
  private boolean marked;

  private Part part = Part.PREFIX;
  private final ByteBuffer prefix =
      ByteBuffer.allocate(Framing.PREFIX_BYTES).order(ByteOrder.LITTLE_ENDIAN);
  private int prefixLength;
  private int metadataLength;
  private @Nullable MessageTable table;

  /** The part of the metadata or body that has come, if it spans chunks. */
  private @Nullable PartialBody partial;

  StreamFramer(Bodies bodies) {
    this(bodies, Message.Origin.STREAM);
  }

  private StreamFramer(Bodies bodies, Message.Origin origin) {
    this.bodies = bodies;
    this.origin = origin;
    options = bodies.options;
    order = new MessageOrder(options);
  }

  static StreamFramer afterSchema(Bodies bodies) {
    var framer = new StreamFramer(bodies);
    framer.order.place = Place.IN_STREAM;
    return framer;
  }

  /** For the messages of a file, the first of which need not be a schema. */
  static StreamFramer inFileAt(long offset, Bodies bodies) {
    var framer = new StreamFramer(bodies, Message.Origin.FILE);
    framer.order.place = Place.IN_STREAM;
    framer.order.offset = offset;
    framer.marked = true;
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
          return finish(null, Body.EMPTY);
        }
        part = Part.METADATA;
      }
      if (part == Part.METADATA) {
        if (!readMetadata(input)) {
          return null;
        }
        part = Part.BODY;
      }
      Body body = readBody(input, Objects.requireNonNull(table));
      return body == null ? null : finish(table, body);
    } catch (ArrowException e) {
      throw order.locate(e);
    }
  }

  @Override
  public @Nullable Message nextAfterEnd() {
    if (!isBetweenMessages()) {
      throw order.locate(cutShort());
    }
    order.requireEnd();
    return null;
  }

  @Override
  public long partialBytes() {
    return (part == Part.PREFIX ? prefix.position() : prefixLength)
        + (part == Part.BODY ? metadataLength : 0L)
        + (partial == null ? 0 : partial.chargedBytes());
  }

  @Override
  public int skip(long most) {
    return partial == null ? 0 : partial.skip(most);
  }

  boolean isBetweenMessages() {
    return part == Part.PREFIX && prefix.position() == 0;
  }

  /** Where the message that is being read starts. */
  long offset() {
    return order.offset;
  }

  ArrowException foreign(Bytes taken, ByteBuffer rest) {
    byte[] start =
        Arrays.copyOf(
            taken.toArray(),
            (int) Math.min(ForeignInput.BYTES_SHOWN, (long) taken.length() + rest.remaining()));
    rest.get(rest.position(), start, taken.length(), start.length - taken.length());
    return ArrowException.Kind.NOT_ARROW.because(
        "expected %s, found %s", order.place.expected, ForeignInput.describe(start));
  }

  private boolean readPrefix(ByteBuffer input) {
    if (prefix.position() == 0
        && input.remaining() >= Framing.PREFIX_BYTES
        && input.getInt(input.position()) == Framing.CONTINUATION) {
      long both = input.getLong();
      long little = input.order() == ByteOrder.LITTLE_ENDIAN ? both : Long.reverseBytes(both);
      marked = true;
      setLengths(Framing.PREFIX_BYTES, (int) (little >>> Integer.SIZE));
      return true;
    }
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
   * Before Arrow 0.15 a message began with its bare length. Any four bytes parse as a length, so
   * the length and the FlatBuffer's root offset after it must both look plausible before the framer
   * waits for more input.
   */
  private boolean readLegacyPrefix(ByteBuffer input) {
    int length = prefix.getInt(0);
    // Some writers put a continuation marker before each message, yet end with the legacy four zero
    // bytes. If the zeros are corruption instead, the bytes after them reveal that, but only if
    // reading continues past the end marker.
    if (length == 0 && order.place == Place.IN_STREAM && !(marked && options.stopAtEndMarker())) {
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
    partial = newMetadata();
    partial.startWith(Arrays.copyOfRange(prefix.array(), Integer.BYTES, Framing.PREFIX_BYTES));
    return true;
  }

  private boolean fillPrefix(ByteBuffer input, int count) {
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
    FlatReader reader = takeMetadata(input);
    if (reader == null) {
      return false;
    }
    if (metadataLength == Framing.PREFIX_BYTES
        && reader.toByteBuffer().equals(Framing.FAILURE_MARKER.toByteBuffer())) {
      throw writerFailed(); // the marker twice: ours, and then that of the program around the
      // encoder
    }
    table = new MessageTable(reader);
    Limits.checkBody(table.bodyLength(), options);
    order.require(table.kind());
    return true;
  }

  private @Nullable FlatReader takeMetadata(ByteBuffer input) {
    if (partial == null && input.remaining() >= metadataLength) {
      if (!bodies.account.tryCharge((long) Message.OVERHEAD + metadataLength)) {
        return null;
      }
      int start = input.position();
      input.position(start + metadataLength);
      return new FlatReader(input, start, metadataLength);
    }
    PartialBody gathered = partial == null ? newMetadata() : partial;
    if (!gather(gathered, input)) {
      return null;
    }
    bodies.account.adjust(Message.OVERHEAD);
    return new FlatReader(gathered.array());
  }

  private PartialBody newMetadata() {
    return new PartialBody(metadataLength, null, 0, bodies.account, null);
  }

  private @Nullable Body readBody(ByteBuffer input, MessageTable of) {
    int length = (int) of.bodyLength();
    if (partial == null && input.remaining() >= length && bodies.takesWhole(of)) {
      return bodies.takeWhole(input, length);
    }
    PartialBody gathered = partial == null ? bodies.open(of) : partial;
    return gather(gathered, input) ? gathered.toBody() : null;
  }

  private boolean gather(PartialBody into, ByteBuffer input) {
    if (partial == null && !input.hasRemaining()) {
      return false; // the next chunk may hold it whole
    }
    boolean whole = into.fill(input);
    partial = whole ? null : into;
    return whole;
  }

  private Message finish(@Nullable MessageTable finished, Body body) {
    if (finished == null) {
      order.require(Frame.Kind.END);
      marked = false;
    }
    var message = new Message(finished, body, order.index, order.offset, origin, options);
    order.pass(message, prefixLength);
    part = Part.PREFIX;
    prefix.clear();
    table = null;
    return bodies.framed(message);
  }

  private static ArrowException writerFailed() {
    return ArrowException.Kind.TRUNCATED.because("the stream's writer has marked it as failed");
  }

  private ArrowException cutShort() {
    if (part == Part.METADATA && metadataLength == Framing.PREFIX_BYTES && partial == null) {
      return writerFailed();
    }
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
        !marked && (order.place == Place.IN_STREAM || prefix.position() >= Integer.BYTES);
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
}
