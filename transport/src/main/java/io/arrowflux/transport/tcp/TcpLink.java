package io.arrowflux.transport.tcp;

import io.arrowflux.ArrowStream;
import io.arrowflux.flux.Encoding;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.framing.MemoryGate;
import io.arrowflux.schema.Metadata;
import io.arrowflux.transport.IncomingCall;
import io.arrowflux.transport.Peer;
import io.arrowflux.transport.Refusal;
import io.arrowflux.transport.TransportException;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.channel.Inbox;
import io.arrowflux.transport.channel.Pulse;
import io.arrowflux.transport.guard.FailureNotice;
import io.arrowflux.transport.guard.Input;
import io.arrowflux.transport.guard.Verdict;
import io.arrowflux.transport.resume.ResumeProtocol;
import io.arrowflux.transport.session.ClientLink;
import io.arrowflux.transport.session.Handler;
import io.arrowflux.transport.session.Verb;
import io.arrowflux.transport.signal.Interruption;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.ssl.SslHandler;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.netty.Connection;

/** Either end of a TCP connection. Success is a FIN; failure is a cut message or a reset. */
@SuppressWarnings("FutureReturnValueIgnored") // a failure shows as the closing of the channel
final class TcpLink implements ClientLink {
  static final String PROTOCOL = "tcp";

  /** How long a server waits for a greeting that the client may not send. */
  private static final Duration GREETING_TIME = Duration.ofSeconds(2);

  /**
   * How long a refused sender has to read the reason. Then the connection is reset, so that a
   * sender that does not read sees the failure too.
   */
  private static final Duration READING_TIME = Duration.ofMillis(500);

  /**
   * A key in the schema message. It says that the server stopped waiting for a greeting, and so
   * ignored any that arrived later.
   */
  private static final String UNGREETED = "arrowflux:ungreeted";

  private final Channel channel;
  private final Peer peer;
  private final Inbox inbox;
  private final TransportOptions options;
  private final Sinks.Empty<Void> requestEnded = Sinks.unsafe().empty();
  private final boolean uploads;
  private final boolean givesReceipts;
  private final boolean serves;
  private final Verb verb;
  private boolean owesReceipt;
  private boolean hasWritten;
  private volatile boolean hasGreeted;
  private volatile boolean missedGreeting;

  TcpLink(Connection connection, Verb verb, boolean serves, TransportOptions options) {
    this.options = options;
    this.serves = serves;
    this.verb = verb;
    channel = connection.markPersistent(false).channel();
    peer = new Peer(PROTOCOL, channel.remoteAddress());
    inbox = TcpReader.inboxOf(channel);
    uploads = verb == (serves ? Verb.RECEIVE : Verb.SEND);
    givesReceipts = serves && uploads;
    if (serves && verb == Verb.SEND) {
      inbox.cancel();
    }
  }

  void greet(Map<String, String> headers) {
    hasGreeted = !headers.isEmpty();
    if (hasGreeted) {
      channel.writeAndFlush(Greeting.of(headers));
    }
  }

  /** Called on the event loop. */
  Mono<IncomingCall> admit(Handler handler) {
    return headersFor(handler)
        .flatMap(
            headers ->
                missedGreeting && handler.authenticates()
                    ? Mono.error(Refusal.UNAUTHENTICATED.because(ResumeProtocol.NO_GREETING))
                    : handler.admit(peer, headers));
  }

  /** Waits for a greeting only if the handler needs one. */
  private Mono<Map<String, String>> headersFor(Handler handler) {
    Greeting greeting = channel.pipeline().get(Greeting.class);
    if (greeting == null || !(handler.authenticates() || handler.resumes())) {
      return Mono.just(Map.of());
    }
    return greeting
        .await(channel)
        .timeout(
            GREETING_TIME,
            Channels.nextTurn(channel).then(Mono.fromRunnable(() -> missedGreeting = true)))
        .defaultIfEmpty(Map.of());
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
    Flux<ByteBuffer> chunks = !serves && verb == Verb.RECEIVE ? begunInTime() : inbox;
    return Mono.just(new Input(chunks, Input.End.MARKER, this::onSchemaMessage));
  }

  @Override
  public Flux<ByteBuffer> encode(ArrowStream stream, EncodeOptions encoding, MemoryGate guard) {
    Metadata request =
        uploads ? Receipt.REQUEST : missedGreeting ? Metadata.of(UNGREETED, "1") : Metadata.EMPTY;
    return Encoding.encode(stream.schema(), stream.batches(), encoding, request, guard);
  }

  @Override
  public ChannelFuture write(ByteBuf bytes, boolean endsMessage) {
    hasWritten = true;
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
    } else if (serves && verb != Verb.SEND && !hasWritten && verdict.isRefusal()) {
      inbox.cancel();
      channel.writeAndFlush(Unpooled.wrappedBuffer(FailureNotice.orFailureMarker(verdict)));
      return Mono.delay(READING_TIME).then(Mono.fromRunnable(this::abort));
    }
    return betweenMessages
        ? closeAfter(Unpooled.wrappedBuffer(FailureNotice.orFailureMarker(verdict)))
        : Mono.fromRunnable(this::abort);
  }

  @Override
  public void abort() {
    Channels.reset(channel);
    inbox.cancel();
  }

  private Flux<ByteBuffer> begunInTime() {
    Sinks.Empty<Void> begun = Sinks.unsafe().empty();
    return Interruption.of(
        inbox.doOnNext(chunk -> begun.tryEmitEmpty()),
        Pulse.answeredWithin(options.peerTimeout(), begun.asMono()));
  }

  private void onSchemaMessage(Metadata schemaMessage) {
    if (hasGreeted && schemaMessage.get(UNGREETED).isPresent()) {
      throw new TransportException(
          TransportException.Kind.STALLED, "the greeting reached the server too late");
    } else if (givesReceipts && Receipt.isRequested(schemaMessage)) {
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
