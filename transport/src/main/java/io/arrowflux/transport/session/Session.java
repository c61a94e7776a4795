package io.arrowflux.transport.session;

import io.arrowflux.ArrowStream;
import io.arrowflux.ipc.Frame;
import io.arrowflux.transport.ArrowSource;
import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.channel.ChunkWriter;
import io.arrowflux.transport.channel.SourceProgress;
import io.arrowflux.transport.guard.FailureNotice;
import io.arrowflux.transport.guard.GuardedCall;
import io.arrowflux.transport.signal.Interruption;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** One call: at most one stream each way over a link, and then the right ending. */
final class Session {
  private enum Sending {
    NOT_BEGUN,
    UNDER_WAY,
    SOURCE_FAILED,
    DONE
  }

  private final Link link;
  private final Verb verb;
  private final GuardedCall streams;
  private final AtomicReference<Sending> sending = new AtomicReference<>(Sending.NOT_BEGUN);

  private final FailureNotice notice = new FailureNotice();
  private volatile boolean gotAll;

  private volatile @Nullable Throwable linkError;

  Session(Link link, Verb verb, GuardedCall streams) {
    this.link = link;
    this.verb = verb;
    this.streams = streams;
  }

  <T> Flux<T> receive(Function<ArrowStream, ? extends Publisher<T>> scope) {
    return link.input()
        .flatMapMany(
            input -> streams.<T>decode(notice.watch(input), in -> scope.apply(watched(in))))
        .onErrorMap(notice::explain)
        .doOnError(error -> !streams.hasGotSchema(), streams::blameInput);
  }

  Flux<Frame> receiveFrames() {
    return link.input()
        .flatMapMany(input -> streams.frames(notice.watch(input)))
        .onErrorMap(notice::explain)
        .doOnComplete(() -> gotAll = true);
  }

  Mono<Void> send(ArrowSource source) {
    return Interruption.of(Flux.defer(() -> source.open(this::write)), lossBeforeSending())
        .then(Mono.fromRunnable(this::requireSent));
  }

  /** Whether the peer's stream was read to its end. */
  boolean gotAll() {
    return gotAll;
  }

  /** Whether the error says that this link could not be written to. */
  boolean isLinkError(Throwable error) {
    return error.equals(linkError);
  }

  Mono<Void> finish() {
    return onLoop(link::finish);
  }

  Mono<Void> fail(Throwable error) {
    Sending state = sending.get();
    boolean betweenMessages =
        verb != Verb.RECEIVE && (state == Sending.NOT_BEGUN || state == Sending.SOURCE_FAILED);
    return onLoop(() -> link.fail(streams.verdictOn(error), betweenMessages));
  }

  void abort() {
    Channels.onLoop(link.channel(), link::abort);
  }

  private ArrowStream watched(ArrowStream in) {
    streams.gotSchema();
    return in.transform(
        all ->
            all.onErrorMap(notice::explain)
                .doOnError(streams::blameInput)
                .doOnComplete(() -> gotAll = true));
  }

  private Mono<Void> write(ArrowStream stream) {
    return Mono.defer(
        () -> {
          if (!sending.compareAndSet(Sending.NOT_BEGUN, Sending.UNDER_WAY)) {
            return Mono.error(
                new IllegalStateException("a source may send only one stream to a peer"));
          }
          var progress = new SourceProgress();
          Flux<ByteBuffer> chunks =
              streams.encode(
                  streams.paced(progress.watch(stream.batches())),
                  batch -> batch,
                  (batches, guard) ->
                      link.encode(
                          ArrowStream.of(stream.schema(), batches),
                          streams.options().encoding(),
                          guard));
          return ChunkWriter.write(chunks, link, progress, streams.claim())
              .doOnSuccess(written -> sending.set(Sending.DONE))
              .onErrorMap(this::writeError);
        });
  }

  private Throwable writeError(Throwable error) {
    if (error instanceof ChunkWriter.WriteFailure) {
      return lost(error.getCause());
    }
    sending.set(Sending.SOURCE_FAILED);
    return error;
  }

  private Throwable lost(@Nullable Throwable cause) {
    Throwable error = link.lost(cause);
    linkError = error;
    return error;
  }

  /** Cancels a source that is still waiting for its stream when the peer goes. */
  private Mono<Void> lossBeforeSending() {
    return Mono.create(
        sink -> {
          ChannelFutureListener listener =
              closed -> {
                if (sending.get() == Sending.NOT_BEGUN) {
                  sink.error(lost(null));
                }
              };
          ChannelFuture closing = link.channel().closeFuture().addListener(listener);
          sink.onDispose(() -> closing.removeListener(listener));
        });
  }

  private void requireSent() {
    if (sending.get() != Sending.DONE) {
      throw new IllegalStateException("the source completed without having sent a whole stream");
    }
  }

  private Mono<Void> onLoop(Supplier<Mono<Void>> ending) {
    return Mono.<Void>create(sink -> Channels.onLoop(link.channel(), sink::success))
        .then(Mono.defer(ending));
  }
}
