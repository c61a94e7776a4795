package io.arrowflux.ipc.framing;

import io.arrowflux.error.ArrowException;
import io.arrowflux.flatbuf.FlatReader;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.format.Framing;
import io.arrowflux.ipc.format.Limits;
import io.arrowflux.ipc.format.MessageTable;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Makes messages of metadata and bodies that come as parts of another protocol's envelopes, in any
 * order. Each {@code take} is repeated, with the same length, until it has all; it leaves input
 * only if memory was refused.
 */
public final class Assembler {
  private final Bodies bodies;
  private final MessageOrder order;

  private @Nullable PartialBody partial;
  private @Nullable MessageTable table;
  private @Nullable Body body;
  private int bodyLength;

  public Assembler(DecodeOptions options, MemoryAccount account) {
    bodies = new Bodies(options, account);
    order = new MessageOrder(options);
  }

  /** A message that is not Arrow's, for a decoder to hand on in its place among the batches. */
  public static Message aside(Object content, long chargedBytes) {
    return Message.ofAside(content, chargedBytes);
  }

  /** The end marker, where a stream would have it after this message. */
  public static Frame endAfter(Frame last) {
    long offset =
        last.offset() + Framing.PREFIX_BYTES + last.metadata().remaining() + last.bodyLength();
    return OutgoingMessage.withoutBody(Frame.Kind.END, offset, Framing.END_MARKER);
  }

  public boolean takeMetadata(ByteBuffer input, int length) {
    if (table != null) {
      throw ArrowException.Kind.MALFORMED.because("a message has its metadata twice");
    }
    byte[] metadata = takeOther(input, length);
    if (metadata == null) {
      return false;
    }
    bodies.account.adjust(Message.OVERHEAD);
    table = new MessageTable(new FlatReader(metadata));
    Limits.checkBody(table.bodyLength(), bodies.options);
    order.require(table.kind());
    return true;
  }

  public boolean takeBody(ByteBuffer input, int length) {
    if (body != null) {
      throw ArrowException.Kind.MALFORMED.because("a message has two bodies");
    }
    if (partial == null) {
      Limits.checkBody(length, bodies.options);
      partial = table != null && table.bodyLength() == length ? bodies.open(table) : plain(length);
    }
    if (!partial.fill(input)) {
      return false;
    }
    body = partial.toBody();
    bodyLength = length;
    partial = null;
    return true;
  }

  /** Any other part, within the limit for metadata. Its length stays charged. */
  public byte @Nullable [] takeOther(ByteBuffer input, int length) {
    Limits.checkMetadata(length, bodies.options);
    return take(input, length);
  }

  /** The same, within a limit that the caller has checked. */
  public byte @Nullable [] take(ByteBuffer input, int length) {
    PartialBody gathered = partial == null ? plain(length) : partial;
    partial = gathered.fill(input) ? null : gathered;
    return partial == null ? gathered.array() : null;
  }

  /** Ends an envelope. Null if it held nothing of Arrow's. */
  public @Nullable Message finish() {
    if (table == null && body == null) {
      return null;
    }
    if (table == null) {
      throw ArrowException.Kind.MALFORMED.because("a message has a body, but no metadata");
    }
    if (bodyLength < table.bodyLength()) {
      throw ArrowException.Kind.MALFORMED.because(
          "a message's body has %d bytes, but its metadata says %d",
          bodyLength, table.bodyLength());
    }
    Body whole = Objects.requireNonNullElse(body, Body.EMPTY);
    if (bodyLength > table.bodyLength()) {
      whole = new Body(whole.slice(0, (int) table.bodyLength()), null, whole.chargedBytes(), null);
    }
    var message =
        new Message(table, whole, order.index, order.offset, Message.Origin.STREAM, bodies.options);
    order.pass(message, Framing.PREFIX_BYTES);
    table = null;
    body = null;
    bodyLength = 0;
    return bodies.framed(message);
  }

  /** The memory held for an envelope that is not yet whole. */
  public long partialBytes() {
    return (partial == null ? 0L : partial.chargedBytes())
        + (table == null ? 0 : table.reader().size())
        + (body == null ? 0 : body.chargedBytes());
  }

  /** Says in which message a fault lies. */
  public ArrowException locate(ArrowException fault) {
    return order.locate(fault);
  }

  private PartialBody plain(int length) {
    return new PartialBody(length, null, 0, bodies.account, null);
  }
}
