package io.arrowflux.transport.tcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.arrowflux.schema.Metadata;
import io.arrowflux.transport.TransportException;
import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.guard.FailureNotice;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * How an arrowflux server tells an arrowflux client that an upload is stored. The client asks for a
 * receipt in its schema message, where other readers ignore the request. The server promises the
 * receipt at once, and sends the outcome when it is known. No receipt is sent unasked: a peer that
 * closes with unread input resets the connection, and loses the end of its own upload.
 */
final class Receipt {
  private static final String KEY = "arrowflux:receipt";
  static final Metadata REQUEST = Metadata.of(KEY, "1");

  private static final String PROMISE = "arrowflux receipt 1\n";
  private static final int STORED = 200;
  private static final int MOST_BYTES = 8 << 10;
  private static final Pattern OUTCOME = Pattern.compile(PROMISE + "(\\d{3}) ([^\n]*)\n");

  /** The start of what the server has sent. */
  private final ByteArrayOutputStream reply = new ByteArrayOutputStream();

  static boolean isRequested(Metadata schemaMessage) {
    return schemaMessage.get(KEY).isPresent();
  }

  static ByteBuf promise() {
    return Unpooled.copiedBuffer(PROMISE, UTF_8);
  }

  static ByteBuf stored() {
    return outcome(STORED, "stored");
  }

  /** A line with an HTTP status and a text. */
  static ByteBuf outcome(int status, String text) {
    return Unpooled.copiedBuffer("%s %.1000s\n".formatted(status, text.replace('\n', ' ')), UTF_8);
  }

  void read(ByteBuffer chunk) {
    byte[] bytes = new byte[Math.min(chunk.remaining(), MOST_BYTES - reply.size())];
    chunk.get(chunk.position(), bytes);
    reply.writeBytes(bytes);
  }

  boolean isPromised() {
    return reply.toString(UTF_8).startsWith(PROMISE);
  }

  /** What the connection's end means, be it clean or with an error. */
  Mono<Void> verdict(@Nullable Throwable error) {
    Matcher outcome = OUTCOME.matcher(reply.toString(UTF_8));
    if (outcome.lookingAt()) {
      int status = Integer.parseInt(outcome.group(1));
      return status == STORED
          ? Mono.empty()
          : Mono.error(
              new TransportException(
                  status, "the server refused the stream: \"" + outcome.group(2) + '"'));
    }
    TransportException refusal = FailureNotice.in(reply.toByteArray());
    if (refusal != null) {
      return Mono.error(refusal);
    } else if (error != null) {
      return Mono.error(error);
    }
    return isPromised() ? Mono.error(Channels.lost(null)) : Mono.empty();
  }
}
