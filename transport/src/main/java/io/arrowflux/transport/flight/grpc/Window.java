package io.arrowflux.transport.flight.grpc;

import io.arrowflux.transport.budget.Claim;
import io.arrowflux.transport.channel.BufferShare;
import io.arrowflux.transport.guard.GuardedCall;
import io.netty.channel.Channel;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.handler.codec.http2.DefaultHttp2LocalFlowController;
import io.netty.handler.codec.http2.Http2Connection;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2FrameCodec;
import io.netty.handler.codec.http2.Http2Stream;
import io.netty.handler.codec.http2.Http2StreamChannel;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/**
 * A stream's HTTP/2 flow-control window: how far the peer may send ahead. It starts small, and
 * grows for a stream that is read while memory is plentiful. It is charged to the budget, since the
 * peer may fill it at any time.
 */
final class Window {
  /**
   * The connection's window. It is so large that stalled streams never fill it, and each stream is
   * limited only by its own window.
   */
  private static final int OF_A_CONNECTION = 2_000_000_000;

  /**
   * The window grows only after this many bytes, which tells a stream of data from a small request.
   */
  private static final int BYTES_BEFORE_GROWING = 8 << 10;

  private static final int BYTES_PER_UPDATE = 128 << 10;

  private static final WriteBufferWaterMark LARGE_WRITES =
      new WriteBufferWaterMark(512 << 10, 1 << 20);

  private final Http2StreamChannel channel;
  private final Claim claim;
  private final int most;
  private long read;
  private int granted;

  private Window(Http2StreamChannel channel, GuardedCall streams) {
    this.channel = channel;
    claim = streams.claim();
    most = streams.options().windowBytes();
  }

  /** The chunks of a stream, which move its window as they are read on the event loop. */
  static Flux<ByteBuffer> moving(Flux<ByteBuffer> chunks, Channel stream, GuardedCall streams) {
    var window = new Window((Http2StreamChannel) stream, streams);
    return chunks.doOnNext(chunk -> window.onRead(chunk.remaining()));
  }

  /** Keeps one stalled stream from blocking the others. Called on the event loop. */
  static void widenConnectionOf(Channel stream) {
    Channel socket = stream.parent();
    Http2Connection connection = connectionOf(stream);
    int size =
        connection == null
            ? OF_A_CONNECTION
            : connection.local().flowController().initialWindowSize(connection.connectionStream());
    if (connection != null && size < OF_A_CONNECTION) {
      socket.config().setWriteBufferWaterMark(LARGE_WRITES);
      resize(stream, connection, connection.connectionStream(), OF_A_CONNECTION - size);
    }
  }

  private void onRead(int bytes) {
    read += bytes;
    long share = Math.min(claim.share(), BufferShare.ofTheJvm());
    int wanted =
        read < BYTES_BEFORE_GROWING || !claim.hasPlenty()
            ? 0
            : (int) Math.min(most, Long.highestOneBit(share));
    // A granted window cannot be taken back, so it shrinks by at most the bytes just read.
    int change = Math.max(wanted - granted, -bytes);
    Http2Connection connection = change == 0 ? null : connectionOf(channel);
    Http2Stream stream = connection == null ? null : connection.stream(channel.stream().id());
    if (connection != null && stream != null && stream.state().remoteSideOpen()) {
      granted += change;
      claim.adjust(change);
      resize(channel, connection, stream, change);
      acknowledgeOften(connection, stream);
    }
  }

  /**
   * Sends window updates more often. By default Netty waits until half of the window is read, and a
   * slow reader would look stalled to its peer meanwhile.
   */
  private static void acknowledgeOften(Http2Connection connection, Http2Stream stream) {
    if (connection.local().flowController() instanceof DefaultHttp2LocalFlowController flow) {
      try {
        flow.windowUpdateRatio(
            stream,
            Math.max(
                0.5f,
                Math.min(0.999f, 1 - (float) BYTES_PER_UPDATE / flow.initialWindowSize(stream))));
      } catch (Http2Exception closed) {
        // Nothing is left to acknowledge.
      }
    }
  }

  private static void resize(
      Channel channel, Http2Connection connection, Http2Stream stream, int change) {
    try {
      connection.local().flowController().incrementWindowSize(stream, change);
      channel.parent().flush();
    } catch (Http2Exception e) {
      channel.pipeline().fireExceptionCaught(e);
    }
  }

  /** Null once the connection is closed. */
  static @Nullable Http2Connection connectionOf(Channel stream) {
    Http2FrameCodec codec = stream.parent().pipeline().get(Http2FrameCodec.class);
    return codec == null ? null : codec.connection();
  }
}
