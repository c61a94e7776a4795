package io.arrowflux.ipc.framing;

import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.format.Framing;

/** Counts an input's messages, and refuses one that is out of place. */
public final class MessageOrder {
  private static final String EMPTY_INPUT =
      "the input is empty, where even a stream of no rows has a schema";

  enum Place {
    START("a schema"),
    IN_STREAM("the next message"),
    AFTER_END("nothing or a further stream after the end marker");

    final String expected;

    Place(String expected) {
      this.expected = expected;
    }
  }

  private final DecodeOptions options;
  Place place = Place.START;
  long index;
  long offset;
  private boolean endMarkerPromised;

  public MessageOrder(DecodeOptions options) {
    this.options = options;
  }

  /** Accepts a frame that arrived whole, and checks it as if it had been framed from bytes. */
  public Message admit(Frame frame) {
    try {
      Message message = Message.of(frame, index, offset, options);
      require(message.kind());
      pass(message, Framing.PREFIX_BYTES);
      return message;
    } catch (ArrowException e) {
      throw locate(e);
    }
  }

  /** Fails unless the input may end here, between two messages. */
  public void requireEnd() {
    if (place == Place.START) {
      throw locate(ArrowException.Kind.NOT_ARROW.because(EMPTY_INPUT));
    }
    if (place == Place.IN_STREAM && needsEndMarker()) {
      throw locate(noEndMarker());
    }
  }

  void require(Frame.Kind kind) {
    if (kind != Frame.Kind.SCHEMA && place != Place.IN_STREAM) {
      String found =
          kind == Frame.Kind.END
              ? "an end marker"
              : "a batch, which cannot be read without its schema";
      throw ArrowException.Kind.MALFORMED.because("expected %s, found %s", place.expected, found);
    }
    if (kind == Frame.Kind.SCHEMA && place == Place.IN_STREAM && index > 0 && needsEndMarker()) {
      throw noEndMarker();
    }
  }

  void pass(Message message, int prefixBytes) {
    if (message.kind() == Frame.Kind.SCHEMA) {
      endMarkerPromised = !message.isInFile() && message.table().promisesEndMarker(options);
    }
    place = message.kind() == Frame.Kind.END ? Place.AFTER_END : Place.IN_STREAM;
    index++;
    offset += prefixBytes + message.size();
  }

  ArrowException locate(ArrowException fault) {
    return fault.inMessage(index, offset);
  }

  private boolean needsEndMarker() {
    return endMarkerPromised || options.requireEndMarker();
  }

  private ArrowException noEndMarker() {
    return ArrowException.Kind.TRUNCATED.because(
        endMarkerPromised
            ? "the stream ends without the end marker that its writer promised; check whether the writer failed or the transfer was cut"
            : "the stream ends without an end marker, so its writer may have failed; the option is requireEndMarker");
  }

  /** Whether the fault is that no byte came at all, as when a proxy has no server to connect to. */
  public static boolean isOfEmptyInput(ArrowException fault) {
    return fault.getMessage().contains(EMPTY_INPUT);
  }
}
