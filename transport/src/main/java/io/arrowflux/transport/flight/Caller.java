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
import java.util.Objects;
import java.util.function.BiFunction;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;

/** Makes calls to one location: it opens a stream, writes the request and reads the response. */
final class Caller {
  /** Makes the chunks of a request, whose source it lets the progress watch. */
  interface Request extends BiFunction<GuardedCall, SourceProgress, Flux<ByteBuffer>> {
    static Request of(Flux<ByteBuffer> messages) {
      return (streams, progress) -> progress.watch(messages).map(GrpcFramer::frame);
    }

    static Request of(ByteBuffer message) {
      return of(Flux.just(message));
    }

    static Request of(Method method, FlightDescriptor descriptor, Publisher<FlightData> elements) {
      Objects.requireNonNull(descriptor, "descriptor");
      Flux<FlightData> all = Flux.from(elements);
      return (streams, progress) ->
          DataWriter.encode(method, descriptor, progress.watch(all), streams);
    }
  }

  final Location location;
  final CallOptions options;
  private final HttpClient own;
  private final HttpClient speaking;
  private final SharedLimits limits;

  Caller(HttpClient client, Location location, TransportOptions options) {
    this(
        client,
        Http2Settings.apply(client, location.secure()),
        location,
        SharedLimits.ofClient(options),
        CallOptions.at(location));
  }

  private Caller(
      HttpClient own,
      HttpClient speaking,
      Location location,
      SharedLimits limits,
      CallOptions options) {
    this.own = own;
    this.speaking = speaking;
    this.location = location;
    this.limits = limits;
    this.options = options;
  }

  Caller with(CallOptions others) {
    return new Caller(own, speaking, location, limits, others);
  }

  Caller at(Location other) {
    return new Caller(
        own,
        other.secure() == location.secure() ? speaking : Http2Settings.apply(own, other.secure()),
        other,
        limits,
        options);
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
    Mono<ClientStream> open =
        ClientStream.open(
            speaking,
            location.uriOf(method),
            headers -> options.setHeaders(headers, location),
            new Answer(location, options));
    Flux<T> call =
        CallLife.of(
            open.doOnError(error -> limits.report(new Peer(ArrowFlight.PROTOCOL, null), error))
                .map(
                    stream -> {
                      GuardedCall streams =
                          limits.open(
                              new Peer(ArrowFlight.PROTOCOL, stream.channel().remoteAddress()),
                              stream.channel());
                      return new CallLife<>(
                          new Outgoing<>(stream, streams, request, response), streams);
                    }));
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

  /** However it ends, its stream is closed, which cancels it at the server unless it is over. */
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
    return ChunkWriter.write(request.apply(streams, progress), stream, progress, streams.claim())
        .doOnSuccess(written -> stream.endRequest())
        .onErrorComplete(ChunkWriter.WriteFailure.class)
        // A reset would overtake the sound batches that wait for the server's window.
        .onErrorResume(
            error -> stream.drained(streams.options().stallTimeout()).then(Mono.error(error)))
        .then(Mono.never());
  }
}
