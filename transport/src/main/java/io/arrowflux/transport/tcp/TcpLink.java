package io.arrowflux.transport.tcp;

import io.arrowflux.ArrowStream;
import io.arrowflux.flux.Encoding;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.framing.MemoryGate;
import io.arrowflux.schema.Metadata;
import io.arrowflux.transport.Peer;
import io.arrowflux.transport.TransportException;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.channel.Inbox;
import io.arrowflux.transport.guard.Input;
import io.arrowflux.transport.guard.OverloadNotice;
import io.arrowflux.transport.guard.Verdict;
import io.arrowflux.transport.session.ClientLink;
import io.arrowflux.transport.session.Verb;
import io.arrowflux.transport.signal.Interruption;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.ssl.SslHandler;
import java.nio.ByteBuffer;
import reactor.core.publisher.Flux;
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
  private final boolean uploads;
  private final boolean givesReceipts;
  private boolean owesReceipt;

  TcpLink(Connection connection, Verb verb, boolean serves, TransportOptions options) {
    this.options = options;
    channel = connection.markPersistent(false).channel();
    peer = new Peer(PROTOCOL, channel.remoteAddress());
    inbox = TcpReader.inboxOf(channel);
    uploads = verb == (serves ? Verb.RECEIVE : Verb.SEND);
    givesReceipts = serves && uploads;
    if (serves && verb == Verb.SEND) {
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
    return Mono.just(new Input(inbox, Input.End.MARKER, this::promiseIfAsked));
  }

  @Override
  public Flux<ByteBuffer> encode(ArrowStream stream, EncodeOptions encoding, MemoryGate guard) {
    Metadata request = uploads ? Receipt.REQUEST : Metadata.EMPTY;
    return Encoding.encode(stream.schema(), stream.batches(), encoding, request, guard);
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

  /**
   * Only a receipt or an orderly close is success. A promised receipt is waited for as long as it
   * takes.
   */
  @Override
  public Mono<Void> acceptance() {
    var receipt = new Receipt();
    Mono<Void> silence =
        requestEnded
            .asMono()
            .then(Mono.delay(options.closeTimeout()))
            .then(Channels.nextTurn(channel)) // the promise may be unread
            .then(Mono.defer(() -> receipt.isPromised() ? Mono.never() : Mono.error(unanswered())));
    Mono<Void> answer =
        inbox
            .doOnNext(receipt::read)
            .then()
            .materialize()
            .flatMap(end -> receipt.verdict(end.getThrowable()));
    return Interruption.of(answer.flux(), silence).then();
  }

  @Override
  public Mono<Void> finish() {
    if (owesReceipt) {
      return closeAfter(Receipt.stored());
    }
    inbox.cancel();
    Channels.closeGently(channel, options.stallTimeout());
    return Mono.empty();
  }

  @Override
  public Mono<Void> fail(Verdict verdict, boolean betweenMessages) {
    if (owesReceipt) {
      return closeAfter(Receipt.outcome(verdict.httpStatus(), verdict.text()));
    }
    return betweenMessages
        ? closeAfter(Unpooled.wrappedBuffer(OverloadNotice.orFailureMarker(verdict)))
        : Mono.fromRunnable(this::abort);
  }

  @Override
  public void abort() {
    Channels.reset(channel);
    inbox.cancel();
  }

  private void promiseIfAsked(Metadata schemaMessage) {
    if (givesReceipts && Receipt.isRequested(schemaMessage)) {
      Channels.onLoop(
          channel,
          () -> {
            owesReceipt = true;
            channel.writeAndFlush(Receipt.promise());
          });
    }
  }

  private Mono<Void> closeAfter(ByteBuf lastWords) {
    inbox.cancel();
    return Channels.closeAfter(channel.write(lastWords), options.stallTimeout());
  }

  private void shutdownOutput() {
    if (channel instanceof DuplexChannel socket) {
      socket.shutdownOutput();
    }
  }

  private TransportException unanswered() {
    return new TransportException(
        TransportException.Kind.STALLED,
        "the server neither answered nor closed within %d ms of the last byte, so it may not have stored the stream; the option is closeTimeout"
            .formatted(options.closeTimeout().toMillis()));
  }
}
