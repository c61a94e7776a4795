package io.arrowflux.transport;

import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.EncodeOptions;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.util.Logger;
import reactor.util.Loggers;

/**
 * How a server or client behaves. Immutable: each {@code with} method returns a changed copy.
 *
 * <ul>
 *   <li>Data: {@link #withEncoding}, {@link #withDecoding}, {@link #withRequireEndMarker}
 *   <li>Limits: {@link #withMaxMessageBytes}, {@link #withMaxConnections}, {@link
 *       #withMaxMemoryBytes}, {@link #withMaxMemoryWait}, {@link #withMaxPartialBytes}, {@link
 *       #withStallTimeout}, {@link #withPeerTimeout}
 *   <li>Monitoring: {@link #withErrorHandler}, {@link #withListener}, {@link #withObserver}
 * </ul>
 *
 * <p>The other four options each belong to one protocol, and say so.
 */
public final class TransportOptions {
  private static final Logger LOG = Loggers.getLogger("io.arrowflux.transport");
  private static final long HEAP = Runtime.getRuntime().maxMemory();
  private static final TransportOptions DEFAULTS = new TransportOptions(new Values());

  /** Changed only before it is published, through the final field below. */
  private static final class Values {
    DecodeOptions decoding = DecodeOptions.defaults();
    EncodeOptions encoding = EncodeOptions.defaults();
    @Nullable Boolean requireEndMarker;
    int maxMessageBytes = 256 << 20;
    int maxConnections = 10_000;
    long maxMemoryBytes = HEAP / 5;
    @Nullable Long maxPartialBytes;
    Duration maxMemoryWait = Duration.ofSeconds(60);
    Duration stallTimeout = Duration.ofSeconds(30);
    Duration closeTimeout = Duration.ofSeconds(30);
    Duration peerTimeout = Duration.ofSeconds(60);
    @Nullable String healthPath;
    CallObserver observer = new CallObserver() {};
    int windowBytes = 4 << 20;
    List<String> allowedOrigins = List.of();
    StreamListener listener = new StreamListener() {};
    BiConsumer<Peer, Throwable> errorHandler = TransportOptions::log;
  }

  private final Values values;

  private TransportOptions(Values values) {
    this.values = values;
  }

  /** The codec's defaults, with all limits on. */
  public static TransportOptions defaults() {
    return DEFAULTS;
  }

  /**
   * How to decode. The transport decides on {@code stopAtEndMarker}, and turns {@code zeroCopy} off
   * because network buffers are recycled.
   */
  public TransportOptions withDecoding(DecodeOptions decoding) {
    Objects.requireNonNull(decoding, "decoding");
    return with(copy -> copy.decoding = decoding);
  }

  /**
   * How to encode. An HTTP client also asks for this compression, and an HTTP server prefers it
   * among those that the client asks for.
   */
  public TransportOptions withEncoding(EncodeOptions encoding) {
    Objects.requireNonNull(encoding, "encoding");
    return with(copy -> copy.encoding = encoding);
  }

  /**
   * Whether a stream must have its end marker, on every transport. By default the marker is
   * required wherever a crashed writer would otherwise look like a finished one: on TCP, on
   * WebSocket, and in an HTTP response that ends by closing the connection. Set this to true if a
   * proxy may forward a truncated body as a complete one.
   */
  public TransportOptions withRequireEndMarker(boolean require) {
    return with(copy -> copy.requireEndMarker = require);
  }

  /**
   * Limits the metadata and the body of a message that a server receives. Default: 256 MiB. Where
   * the decoder's own limits are lower, they hold.
   */
  public TransportOptions withMaxMessageBytes(int bytes) {
    requirePositive("maxMessageBytes", bytes);
    return with(copy -> copy.maxMessageBytes = bytes);
  }

  /**
   * Limits a server's connections, and its Flight calls to the same number. At the limit, a new
   * connection replaces one that has been idle for two seconds. If none is idle, the new connection
   * is reset. Default: 10,000.
   */
  public TransportOptions withMaxConnections(int count) {
    requirePositive("maxConnections", count);
    return with(copy -> copy.maxConnections = count);
  }

  /**
   * Sets a server's memory budget: all that it holds for its peers, in both directions. When the
   * budget is used up, streams wait, and peers that make no progress fail. Default: a fifth of the
   * heap, because the G1 collector may need twice a large array's size, in contiguous space.
   */
  public TransportOptions withMaxMemoryBytes(long bytes) {
    requirePositive("maxMemoryBytes", bytes);
    return with(copy -> copy.maxMemoryBytes = bytes);
  }

  /**
   * How long calls may wait for memory while none of them is granted any. After that, waiting calls
   * fail with {@code OVERLOADED}, the newest first, until the others can continue. If no call makes
   * any progress, the failures begin after a sixth of this time. Default: 60 s.
   */
  public TransportOptions withMaxMemoryWait(Duration wait) {
    requirePositive("maxMemoryWait", wait);
    return with(copy -> copy.maxMemoryWait = wait);
  }

  /**
   * Limits the part of {@link #withMaxMemoryBytes} that partly received messages take. When the
   * limit is exceeded, the stream that has held the most bytes for the longest time fails at once.
   * Default: the whole budget or a third of the heap, whichever is larger.
   */
  public TransportOptions withMaxPartialBytes(long bytes) {
    requirePositive("maxPartialBytes", bytes);
    return with(copy -> copy.maxPartialBytes = bytes);
  }

  /**
   * How long a peer may be silent in the middle of a message, and may take to read a failure or to
   * close. Silence between messages, or under our own backpressure, is not timed. Default: 30 s.
   */
  public TransportOptions withStallTimeout(Duration timeout) {
    requirePositive("stallTimeout", timeout);
    return with(copy -> copy.stallTimeout = timeout);
  }

  /**
   * How long to wait for a sign of life that a peer owes: the first byte of a download, a
   * heartbeat, or the answer to a ping. A stream that merely has no batches to send does not time
   * out. Default: 60 s.
   */
  public TransportOptions withPeerTimeout(Duration timeout) {
    requirePositive("peerTimeout", timeout);
    return with(copy -> copy.peerTimeout = timeout);
  }

  /** What wraps each call for tracing, such as {@code ArrowObservations}. */
  public TransportOptions withObserver(CallObserver observer) {
    Objects.requireNonNull(observer, "observer");
    return with(copy -> copy.observer = observer);
  }

  /** Who hears of streams, batches, bytes and errors, such as {@code ArrowMetrics}. */
  public TransportOptions withListener(StreamListener listener) {
    Objects.requireNonNull(listener, "listener");
    return with(copy -> copy.listener = listener);
  }

  /** Who hears why a server gave up on a peer. It must not block. Default: a logged warning. */
  public TransportOptions withErrorHandler(BiConsumer<Peer, Throwable> handler) {
    Objects.requireNonNull(handler, "handler");
    return with(copy -> copy.errorHandler = handler);
  }

  /**
   * TCP only. How long a TCP client's {@code send} waits, with everything written, for the server
   * to promise a receipt or to close. After that it fails with {@code STALLED}. Default: 30 s.
   */
  public TransportOptions withCloseTimeout(Duration timeout) {
    requirePositive("closeTimeout", timeout);
    return with(copy -> copy.closeTimeout = timeout);
  }

  /**
   * HTTP and WebSocket only. A path, such as {@code /healthz}, at which an HTTP or WebSocket server
   * answers probes, with no token and no stream. Default: none.
   */
  public TransportOptions withHealthPath(String path) {
    if (!path.startsWith("/")) {
      throw new IllegalArgumentException("a path starts with /, unlike " + path);
    }
    return with(copy -> copy.healthPath = path);
  }

  /**
   * WebSocket only. The sites, such as {@code https://app.example.com}, whose pages may open a
   * WebSocket to a server, or {@code *} for all. Default: none but the server's own.
   */
  public TransportOptions withAllowedOrigins(String... origins) {
    for (String origin : origins) {
      if (!origin.matches("\\*|null|[^:/]+://[^/*]+/?")) {
        throw new IllegalArgumentException(
            "an origin is a scheme, a host and maybe a port, or *, not " + origin);
      }
    }
    return with(copy -> copy.allowedOrigins = List.of(origins));
  }

  /**
   * Flight only. How far a Flight peer may send ahead of what was read, while memory is plentiful.
   * A stream moves at most so much in each round trip. Default: 4 MiB.
   */
  public TransportOptions withWindowBytes(int bytes) {
    requirePositive("windowBytes", bytes);
    return with(copy -> copy.windowBytes = bytes);
  }

  /** See {@link #withDecoding}. */
  public DecodeOptions decoding() {
    return values.decoding;
  }

  /** See {@link #withEncoding}. */
  public EncodeOptions encoding() {
    return values.encoding;
  }

  /** See {@link #withRequireEndMarker}. */
  public boolean requireEndMarker() {
    return !Boolean.FALSE.equals(values.requireEndMarker);
  }

  /** Whether {@link #withRequireEndMarker} was set to true, so that it holds for any HTTP body. */
  public boolean alwaysRequireEndMarker() {
    return Boolean.TRUE.equals(values.requireEndMarker);
  }

  /** See {@link #withMaxMessageBytes}. */
  public int maxMessageBytes() {
    return values.maxMessageBytes;
  }

  /** See {@link #withMaxConnections}. */
  public int maxConnections() {
    return values.maxConnections;
  }

  /** See {@link #withMaxPartialBytes}. */
  public long maxPartialBytes() {
    return Objects.requireNonNullElse(
        values.maxPartialBytes, Math.max(HEAP / 3, values.maxMemoryBytes));
  }

  /** See {@link #withMaxMemoryBytes}. */
  public long maxMemoryBytes() {
    return values.maxMemoryBytes;
  }

  /** See {@link #withMaxMemoryWait}. */
  public Duration maxMemoryWait() {
    return values.maxMemoryWait;
  }

  /** See {@link #withStallTimeout}. */
  public Duration stallTimeout() {
    return values.stallTimeout;
  }

  /** See {@link #withPeerTimeout}. */
  public Duration peerTimeout() {
    return values.peerTimeout;
  }

  /** See {@link #withHealthPath}. */
  public Optional<String> healthPath() {
    return Optional.ofNullable(values.healthPath);
  }

  /** See {@link #withObserver}. */
  public CallObserver observer() {
    return values.observer;
  }

  /** See {@link #withCloseTimeout}. */
  public Duration closeTimeout() {
    return values.closeTimeout;
  }

  /** See {@link #withWindowBytes}. */
  public int windowBytes() {
    return values.windowBytes;
  }

  /** See {@link #withAllowedOrigins}. */
  public List<String> allowedOrigins() {
    return values.allowedOrigins;
  }

  /** See {@link #withListener}. */
  public StreamListener listener() {
    return values.listener;
  }

  /** See {@link #withErrorHandler}. */
  public BiConsumer<Peer, Throwable> errorHandler() {
    return values.errorHandler;
  }

  private TransportOptions with(Consumer<Values> change) {
    var copy = new Values();
    copy.decoding = values.decoding;
    copy.encoding = values.encoding;
    copy.requireEndMarker = values.requireEndMarker;
    copy.maxMessageBytes = values.maxMessageBytes;
    copy.maxConnections = values.maxConnections;
    copy.maxMemoryBytes = values.maxMemoryBytes;
    copy.maxPartialBytes = values.maxPartialBytes;
    copy.maxMemoryWait = values.maxMemoryWait;
    copy.stallTimeout = values.stallTimeout;
    copy.closeTimeout = values.closeTimeout;
    copy.peerTimeout = values.peerTimeout;
    copy.healthPath = values.healthPath;
    copy.observer = values.observer;
    copy.windowBytes = values.windowBytes;
    copy.allowedOrigins = values.allowedOrigins;
    copy.listener = values.listener;
    copy.errorHandler = values.errorHandler;
    change.accept(copy);
    return new TransportOptions(copy);
  }

  /** Logs a stack trace only for the application's own errors, not for data or transport errors. */
  private static void log(Peer peer, Throwable error) {
    if (error instanceof ArrowException || error instanceof TransportException) {
      LOG.warn("{}: {}", peer, error.getMessage());
    } else {
      LOG.warn(peer + ": the handler failed", error);
    }
  }

  private static void requirePositive(String name, long value) {
    if (value < 1) {
      throw new IllegalArgumentException(name + " must be positive, not " + value);
    }
  }

  private static void requirePositive(String name, Duration value) {
    if (value.isNegative() || value.isZero()) {
      throw new IllegalArgumentException(name + " must be positive, not " + value);
    }
  }
}
