package io.arrowflux.transport.guard;

import io.arrowflux.ipc.framing.Framer;
import io.arrowflux.schema.Metadata;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import reactor.core.publisher.Flux;

/**
 * The bytes that a peer sends, each chunk borrowed during {@code onNext}, and how their end is
 * known.
 */
public record Input(
    Flux<ByteBuffer> chunks, End end, Consumer<Metadata> onSchemaMessage, Framer.Factory framers) {
  /** The bytes of Arrow's own formats. */
  public Input(Flux<ByteBuffer> chunks, End end, Consumer<Metadata> onSchemaMessage) {
    this(chunks, end, onSchemaMessage, Framer::create);
  }

  /** A body that holds a protocol's own messages. */
  public Input(Flux<ByteBuffer> chunks, Framer.Factory framers) {
    this(chunks, End.BODY, metadata -> {}, framers);
  }

  /** For a link that does not care what the schema's message says besides the schema. */
  public Input(Flux<ByteBuffer> chunks, End end) {
    this(chunks, end, metadata -> {});
  }

  /** What ends the stream. */
  public enum End {
    /** The end marker ends the stream, since the peer may stay connected and wait for a reply. */
    MARKER,
    /**
     * The last chunk ends the stream, but only the end marker shows that the peer did not crash.
     */
    CLOSE,
    /** The last chunk ends the stream, and the protocol itself reports a truncated body. */
    BODY;

    /** A response with neither of these headers ends when its connection does. */
    public static End ofResponse(Predicate<String> hasHeader) {
      return hasHeader.test("Content-Length") || hasHeader.test("Transfer-Encoding") ? BODY : CLOSE;
    }
  }
}
