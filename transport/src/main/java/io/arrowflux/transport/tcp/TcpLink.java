package io.arrowflux.transport.tcp;

import io.arrowflux.transport.Peer;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.channel.Inbox;
import io.arrowflux.transport.guard.FailureMark;
import io.arrowflux.transport.guard.Input;
import io.arrowflux.transport.guard.Verdict;
import io.arrowflux.transport.session.ClientLink;
import io.arrowflux.transport.session.Verb;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.ssl.SslHandler;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.netty.Connection;

/** Either end of a TCP connection. Success is a FIN; failure is a cut message or a reset. */
@SuppressWarnings("FutureReturnValueIgnored") // a failure shows as the closing of the channel
final class TcpLink implements ClientLink {
  static final String PROTOCOL = "tcp";

  private final Channel channel;
  private final Peer peer;
  private final Inbox inbox;
  private final TransportOptions options;
  private final Sinks.Empty<Void> requestEnded = Sinks.unsafe().empty();

  TcpLink(Connection connection, Verb verb, TransportOptions options) {
    this.options = options;
    channel = connection.markPersistent(false).channel();
    peer = new Peer(PROTOCOL, channel.remoteAddress());
    inbox = TcpReader.inboxOf(channel);
    if (verb == Verb.SEND) {
      inbox.cancel();
    }
  }

  @Override
  public Channel channel() {
    return channel;
  }

  @Override
  public Peer peer() {
    return peer;
  }

  @Override
  public Mono<Input> input() {
    return Mono.just(new Input(inbox, Input.End.MARKER));
  }

  @Override
  public ChannelFuture write(ByteBuf bytes, boolean endsMessage) {
    return channel.write(bytes);
  }

  @Override
  public void endRequest() {
    SslHandler tls = channel.pipeline().get(SslHandler.class);
    if (tls == null) {
      shutdownOutput();
    } else if (tls.engine().getSession().getProtocol().equals("TLSv1.3")) {
      // Before TLS 1.3 there is no half-close: the peer would stop writing too.
      tls.closeOutbound().addListener(sent -> shutdownOutput());
    }
    var unused = requestEnded.tryEmitEmpty();
  }

  @Override
  public Mono<Void> acceptance() {
    return inbox
        .discard()
        .takeUntilOther(requestEnded.asMono().then(Mono.delay(options.closeTimeout())));
  }

  @Override
  public Mono<Void> finish() {
    inbox.cancel();
    Channels.closeGently(channel, options.stallTimeout());
    return Mono.empty();
  }

  @Override
  public Mono<Void> fail(Verdict verdict, boolean betweenMessages) {
    if (!betweenMessages) {
      return Mono.fromRunnable(this::abort);
    }
    inbox.cancel();
    return Channels.closeAfter(
        channel.write(Unpooled.wrappedBuffer(FailureMark.bytes())), options.stallTimeout());
  }

  @Override
  public void abort() {
    Channels.reset(channel);
    inbox.cancel();
  }

  private void shutdownOutput() {
    if (channel instanceof DuplexChannel socket) {
      socket.shutdownOutput();
    }
  }
}
