package io.arrowflux.transport.resume;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.transport.TransportException;
import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.channel.Pulse;
import io.arrowflux.transport.guard.GuardedCall;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.socket.DuplexChannel;
import java.time.Duration;
import reactor.core.publisher.Flux;
import reactor.netty.Connection;
import reactor.util.context.ContextView;

/**
 * Lets a server detect that the reader of a download is alive, on TCP and HTTP/1.1. The reader
 * sends empty lines, which HTTP allows between requests. A proxy drops such lines, so the server
 * expects them only after the first has arrived. The other transports use pings.
 */
@SuppressWarnings("FutureReturnValueIgnored") // a failure shows as the closing of the channel
final class ReaderPulse implements Pulse.Rhythm {
  private static final byte[] EMPTY_LINE = {'\r', '\n'};

  private final GuardedCall call;
  private final Channel socket;
  private final boolean reads;

  private ReaderPulse(GuardedCall call, Channel socket, boolean reads) {
    this.call = call;
    this.socket = socket;
    this.reads = reads;
  }

  /** Runs for as long as the batches do, on either end of the call in the context. */
  static Flux<RecordBatch> during(
      Flux<RecordBatch> batches, ContextView context, boolean reads, Duration interval) {
    GuardedCall call = context.getOrDefault(GuardedCall.class, null);
    if (call == null
        || !(call.channel() instanceof DuplexChannel socket)
        || call.peer().protocol().equals("websocket")) {
      return batches;
    }
    if (reads) { // a proxy may take the lines for the start of a bad request
      Connection.from(socket).markPersistent(false);
    }
    return Flux.using(
        () -> {
          Pulse pulse =
              Pulse.start(
                  socket, call.options().peerTimeout(), new ReaderPulse(call, socket, reads));
          Channels.onLoop(socket, () -> pulse.allowFor(interval));
          return pulse;
        },
        pulse -> batches,
        pulse -> pulse.stop(socket));
  }

  @Override
  public void beat(ChannelHandlerContext raw) {
    if (reads) {
      raw.writeAndFlush(Unpooled.wrappedBuffer(EMPTY_LINE));
    } else {
      raw.read();
    }
  }

  @Override
  public boolean isDue(boolean heard) {
    return !reads && heard && socket.isActive();
  }

  @Override
  public void onSilence(TransportException reason) {
    call.interrupt(reason);
  }
}
