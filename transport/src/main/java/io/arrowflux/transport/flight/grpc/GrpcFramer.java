package io.arrowflux.transport.flight.grpc;

import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.framing.Assembler;
import io.arrowflux.ipc.framing.Framer;
import io.arrowflux.ipc.framing.MemoryAccount;
import io.arrowflux.ipc.framing.Message;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Cuts a call's bytes into gRPC's messages, and shows each to a {@link Content} as it arrives. */
public final class GrpcFramer implements Framer {
  /** A flag for compression, and a length. */
  public static final int PREFIX_BYTES = 5;

  /** Reads what is within the messages. */
  public interface Content {
    /** The longest message that could be within the limits. */
    long mostBytes();

    void begin(int length);

    /**
     * Returns whether it has the whole message. Before that, it leaves input only if memory was
     * refused.
     */
    boolean take(ByteBuffer input, Queue<Message> results);

    long partialBytes();

    default ArrowException locate(ArrowException fault) {
      return fault;
    }
  }

  private final Content plain;
  private final Content compressed;
  private final ByteBuffer prefix = ByteBuffer.allocate(PREFIX_BYTES);
  private final Queue<Message> results = new ArrayDeque<>(2);
  private @Nullable Content reading;

  public GrpcFramer(Content content, DecodeOptions options, MemoryAccount account) {
    plain = content;
    compressed = new Gzipped(content, new Assembler(options, account), account);
  }

  /** For calls that carry no Arrow: each message is an aside, whose content is a ByteBuffer. */
  public static Framer ofWholeMessages(DecodeOptions options, MemoryAccount account) {
    return new GrpcFramer(new Whole(options, account), options, account);
  }

  /** The message with its prefix. */
  public static ByteBuffer frame(ByteBuffer message) {
    return ByteBuffer.allocate(PREFIX_BYTES + message.remaining())
        .put((byte) 0)
        .putInt(message.remaining())
        .put(message.duplicate())
        .flip();
  }

  @Override
  public @Nullable Message next(ByteBuffer input) {
    try {
      while (results.isEmpty()) {
        Content content = reading == null ? readPrefix(input) : reading;
        if (content == null || !content.take(input, results)) {
          reading = content;
          return null;
        }
        reading = null;
        prefix.clear();
      }
      return results.remove();
    } catch (ArrowException e) {
      throw plain.locate(e);
    }
  }

  @Override
  public @Nullable Message nextAfterEnd() {
    if (prefix.position() > 0) {
      throw plain.locate(
          ArrowException.Kind.TRUNCATED.because("the call ends in the middle of a message"));
    }
    return null;
  }

  @Override
  public long partialBytes() {
    return prefix.position() + (reading == null ? 0 : reading.partialBytes());
  }

  @Override
  public int skip(long most) {
    return 0;
  }

  static int checked(int length, Content content) {
    if (length < 0 || length > content.mostBytes()) {
      throw ArrowException.Kind.LIMIT_EXCEEDED.because(
          "a gRPC message has %d bytes, and %d are allowed; the options are maxMessageBytes, maxMetadataBytes and maxBodyBytes",
          Integer.toUnsignedLong(length), Math.min(Integer.MAX_VALUE, content.mostBytes()));
    }
    return length;
  }

  private @Nullable Content readPrefix(ByteBuffer input) {
    while (prefix.hasRemaining() && input.hasRemaining()) {
      prefix.put(input.get());
    }
    if (prefix.hasRemaining()) {
      return null;
    }
    Content content =
        switch (prefix.get(0)) {
          case 0 -> plain;
          case 1 -> compressed;
          default ->
              throw ArrowException.Kind.MALFORMED.because(
                  "a gRPC message starts with the flag %d", prefix.get(0));
        };
    content.begin(checked(prefix.getInt(1), content));
    return content;
  }

  private static final class Whole implements Content {
    private final Assembler assembler;
    private final int mostBytes;
    private int length;

    Whole(DecodeOptions options, MemoryAccount account) {
      assembler = new Assembler(options, account);
      mostBytes = options.maxMetadataBytes();
    }

    @Override
    public long mostBytes() {
      return mostBytes;
    }

    @Override
    public void begin(int length) {
      this.length = length;
    }

    @Override
    public boolean take(ByteBuffer input, Queue<Message> results) {
      byte[] message = assembler.take(input, length);
      return message != null && results.add(Assembler.aside(ByteBuffer.wrap(message), length));
    }

    @Override
    public long partialBytes() {
      return assembler.partialBytes();
    }
  }
}
