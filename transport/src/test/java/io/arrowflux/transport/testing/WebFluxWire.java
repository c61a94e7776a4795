package io.arrowflux.transport.testing;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.Frame;
import io.arrowflux.transport.ArrowClient;
import io.arrowflux.transport.ArrowServer;
import io.arrowflux.transport.ArrowSource;
import io.arrowflux.transport.Endpoint;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.http.ArrowHttp;
import io.arrowflux.transport.spring.ArrowCodecs;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import org.springframework.http.MediaType;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.http.server.reactive.ReactorHttpHandlerAdapter;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.server.HandlerFunction;
import org.springframework.web.reactive.function.server.HandlerStrategies;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Spring's server and WebClient behind our verbs, so that the same tests run on them. */
final class WebFluxWire {
  private static final MediaType ARROW = MediaType.valueOf(ArrowHttp.STREAM_TYPE);

  private WebFluxWire() {}

  static Endpoint<ArrowServer> server(TransportOptions options) {
    return new Endpoint<>() {
      @Override
      public ArrowServer send(ArrowSource source) {
        return serve(request -> ServerResponse.ok().bodyValue(streamOf(source)), options);
      }

      @Override
      public ArrowServer receive(Function<ArrowStream, ? extends Publisher<?>> sink) {
        return serve(
            request ->
                Flux.from(sink.apply(upload(request))).then(ServerResponse.noContent().build()),
            options);
      }

      @Override
      public ArrowServer exchangeWith(Function<ArrowStream, ArrowSource> reply) {
        return serve(
            request -> ServerResponse.ok().bodyValue(streamOf(reply.apply(upload(request)))),
            options);
      }
    };
  }

  static ArrowClient client(int port, TransportOptions options) {
    WebClient web =
        WebClient.builder()
            .baseUrl("http://" + Wire.HOST + ":" + port)
            .clientConnector(new ReactorClientHttpConnector(Wire.httpClient(port)))
            .codecs(codecs -> ArrowCodecs.register(codecs, options))
            .build();
    return new ArrowClient() {
      @Override
      public Mono<Void> send(ArrowSource source) {
        return post(source).toBodilessEntity().then();
      }

      @Override
      public <T> Flux<T> receive(Function<ArrowStream, ? extends Publisher<T>> scope) {
        return read(web.get().retrieve(), scope);
      }

      @Override
      public Flux<Frame> receiveFrames() {
        throw new UnsupportedOperationException("WebClient has no frames");
      }

      @Override
      public <T> Flux<T> exchange(
          ArrowSource request, Function<ArrowStream, ? extends Publisher<T>> scope) {
        return read(post(request), scope);
      }

      private WebClient.ResponseSpec post(ArrowSource source) {
        return web.post().contentType(ARROW).bodyValue(streamOf(source)).retrieve();
      }
    };
  }

  private static <T> Flux<T> read(
      WebClient.ResponseSpec response, Function<ArrowStream, ? extends Publisher<T>> scope) {
    return Flux.from(scope.apply(Batches.stream(response.bodyToFlux(RecordBatch.class))));
  }

  private static ArrowStream upload(ServerRequest request) {
    return Batches.stream(request.bodyToFlux(RecordBatch.class));
  }

  /** Spring has no scoped sources, so this takes only those of {@link ArrowSource#of}. */
  private static ArrowStream streamOf(ArrowSource source) {
    var stream = new AtomicReference<ArrowStream>();
    source.open(
        opened -> {
          stream.set(opened);
          return Mono.empty();
        });
    return stream.get();
  }

  private static ArrowServer serve(
      HandlerFunction<ServerResponse> handler, TransportOptions options) {
    var strategies =
        HandlerStrategies.builder().codecs(codecs -> ArrowCodecs.register(codecs, options)).build();
    var adapter =
        new ReactorHttpHandlerAdapter(
            RouterFunctions.toHttpHandler(RouterFunctions.route(any -> true, handler), strategies));
    return ArrowHttp.guarded(Wire.httpServer().handle(adapter), options);
  }
}
