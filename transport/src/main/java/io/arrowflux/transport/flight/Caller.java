package io.arrowflux.transport.flight;

import io.arrowflux.ipc.Frame;
import io.arrowflux.transport.Peer;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.channel.ChunkWriter;
import io.arrowflux.transport.channel.SourceProgress;
import io.arrowflux.transport.flight.grpc.ClientStream;
import io.arrowflux.transport.flight.grpc.GrpcFramer;
import io.arrowflux.transport.flight.grpc.Http2Settings;
import io.arrowflux.transport.guard.GuardedCall;
import io.arrowflux.transport.guard.Input;
import io.arrowflux.transport.guard.SharedLimits;
import io.arrowflux.transport.session.Call;
import io.arrowflux.transport.session.CallLife;
import io.arrowflux.transport.signal.Interruption;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import reactor.util.retry.Retry;

/** Makes calls to one location: it opens a stream, writes the request and reads the response. */
final class Caller {
  /** How often a call that was turned down unprocessed is made again. */
  private static final int MOST_RETRIES = 5;

  /**
   * The chunks of a request, whose source the progress watches.
   *
   * @param repeatable whether they are ours alone. The user's may not be subscribed to twice
   */
  record Request(
      BiFunction<GuardedCall, SourceProgress, Flux<ByteBuffer>> chunks, boolean repeatable) {
    static Request of(Flux<ByteBuffer> messages) {
      return new Request(
          (streams, progress) -> progress.watch(messages).map(GrpcFramer::frame), false);
    }

    static Request of(ByteBuffer message) {
      return new Request(of(Flux.just(message)).chunks, true);
    }

    static Request of(Method method, FlightDescriptor descriptor, Publisher<FlightData> elements) {
      Objects.requireNonNull(descriptor, "descriptor");
      Flux<FlightData> all = Flux.from(elements);
      return new Request(
          (streams, progress) ->
              DataWriter.encode(
                  method,
                  descriptor,
                  progress.watch(all),
                  streams,
                  streams.options()::encoding,
                  true),
          false);
    }
  }

  final Location location;
  final CallOptions options;
  private final Connector connector;
  private final SharedLimits limits;

  /** One HttpClient for each scheme, since each has a pool of HTTP/2 connections of its own. */
  static final class Connector {
    private final HttpClient given;
    private final Map<Boolean, HttpClient> bySecurity = new ConcurrentHashMap<>();

    Connector(HttpClient given) {
      this.given = given;
    }

    HttpClient to(Location location) {
      return bySecurity.computeIfAbsent(
          location.secure(), secure -> Http2Settings.apply(given, secure));
    }
  }

  Caller(Connector connector, Location location, TransportOptions options) {
    this(connector, location, SharedLimits.ofClient(options), CallOptions.at(location));
    var unused = connector.to(location); // loading TLS's keys blocks, so not on the event loop
  }

  private Caller(Connector connector, Location location, SharedLimits limits, CallOptions options) {
    this.connector = connector;
    this.location = location;
    this.limits = limits;
    this.options = options;
  }

  Caller with(CallOptions others) {
    return new Caller(connector, location, limits, others);
  }

  Caller at(Location other) {
    return new Caller(connector, other, limits, options);
  }

  TransportOptions transport() {
    return limits.options();
  }

  /** Whether a batch is gone once its subscriber has had it, so that none may be queued. */
  boolean reusesMemory() {
    return limits.options().decoding().reusedMemory();
  }

  Flux<ByteBuffer> messages(Method method, Request request) {
    return call(method, request, PlainMessages::read);
  }

  Flux<FlightData> data(Method method, Request request) {
    return DataReader.elementsOf(
        call(
            method,
            request,
            (chunks, streams) -> streams.everything(new Input(chunks, DataReader::framer))));
  }

  Flux<Frame> frames(Method method, Request request) {
    return call(
        method,
        request,
        (chunks, streams) -> streams.frames(new Input(chunks, DataReader::framer)));
  }

  private <T> Flux<T> call(
      Method method, Request request, BiFunction<Flux<ByteBuffer>, GuardedCall, Flux<T>> response) {
    Flux<T> call =
        Flux.defer(
            () -> {
              var attempts = new Attempts(request);
              return Mono.defer(options.state()::ready)
                  .thenMany(
                      Flux.defer(
                          () ->
                              transport()
                                  .observer()
                                  .onClient(
                                      ArrowFlight.PROTOCOL,
                                      traced ->
                                          attempt(method, request, attempts, traced, response))))
                  .doOnNext(item -> attempts.answered = true)
                  .retryWhen(
                      Retry.from(
                          failures ->
                              failures.concatMap(
                                  each ->
                                      attempts.mayRetry(each.failure())
                                          ? Mono.just(each)
                                          : Mono.error(each.failure()))));
            });
    Duration timeout = options.timeout();
    return timeout == null
        ? call
        : Interruption.after(
            timeout,
            call,
            () ->
                FlightException.lost(
                    FlightStatus.DEADLINE_EXCEEDED,
                    "the call took longer than " + timeout.toMillis() + " ms",
                    null));
  }

  private <T> Flux<T> attempt(
      Method method,
      Request request,
      Attempts attempts,
      Map<String, String> traced,
      BiFunction<Flux<ByteBuffer>, GuardedCall, Flux<T>> response) {
    attempts.token = options.state().tokenFor(location);
    return CallLife.of(
        ClientStream.open(
                connector.to(location),
                location.uriOf(method),
                headers -> {
                  traced.forEach(headers::set);
                  options.setHeaders(headers, location);
                },
                new Answer(location, options))
            .doOnError(error -> limits.report(new Peer(ArrowFlight.PROTOCOL, null), error))
            .map(
                stream -> {
                  attempts.began = true;
                  GuardedCall streams =
                      limits.open(
                          new Peer(ArrowFlight.PROTOCOL, stream.channel().remoteAddress()),
                          stream.channel());
                  return new CallLife<>(
                      new Outgoing<>(stream, streams, request, response), streams);
                }));
  }

  /** Decides whether one call is made again, unseen by its subscriber. */
  private final class Attempts {
    private final Request request;
    private volatile boolean began;
    private volatile boolean answered;
    private volatile @Nullable String token;
    private int retries;
    private boolean renewedToken;

    Attempts(Request request) {
      this.request = request;
    }

    boolean mayRetry(Throwable failure) {
      // Even if this call cannot be repeated, the next one gets a new token.
      boolean expired =
          FlightException.has(failure, FlightStatus.UNAUTHENTICATED)
              && options.trusted().contains(location)
              && options.state().refused(token, location);
      if (answered || (began && !request.repeatable)) {
        return false;
      } else if (expired && !renewedToken) {
        renewedToken = true;
        return true;
      }
      return FlightException.isUnprocessed(failure) && retries++ < MOST_RETRIES;
    }
  }

  /**
   * A client's call. Every ending closes the stream, which cancels the call at the server unless it
   * has finished.
   */
  private record Outgoing<T>(
      ClientStream stream,
      GuardedCall streams,
      Request request,
      BiFunction<Flux<ByteBuffer>, GuardedCall, Flux<T>> response)
      implements Call<T> {
    @Override
    public Flux<T> run() {
      return Interruption.of(
          response.apply(stream.input(streams), streams), sourceFailure(stream, request, streams));
    }

    @Override
    public Mono<Void> finish() {
      return Mono.fromRunnable(stream::close);
    }

    @Override
    public Mono<Void> fail(Throwable error) {
      return finish();
    }

    @Override
    public void abort() {
      stream.close();
    }
  }

  /** Sends the request. If writing fails, the response has the better reason. */
  private static Mono<Void> sourceFailure(
      ClientStream stream, Request request, GuardedCall streams) {
    var progress = new SourceProgress();
    return ChunkWriter.write(
            request.chunks.apply(streams, progress), stream, progress, streams.claim())
        .doOnSuccess(written -> stream.endRequest())
        .onErrorComplete(ChunkWriter.WriteFailure.class)
        // Drain first: a reset would overtake the valid batches that still wait for the server's
        // flow-control window.
        .onErrorResume(
            error -> stream.drained(streams.options().stallTimeout()).then(Mono.error(error)))
        .then(Mono.never());
  }
}
