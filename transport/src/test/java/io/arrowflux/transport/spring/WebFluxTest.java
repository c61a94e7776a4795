package io.arrowflux.transport.spring;

import static io.arrowflux.transport.testing.Batches.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.web.reactive.function.server.RouterFunctions.route;

import com.fasterxml.jackson.annotation.JsonView;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.transport.ArrowSource;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.guard.SharedLimits;
import io.arrowflux.transport.http.ArrowHttp;
import io.arrowflux.transport.spring.Routes.User;
import io.arrowflux.transport.testing.Batches;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.reactivestreams.Publisher;
import org.springframework.core.ResolvableType;
import org.springframework.core.codec.AbstractEncoder;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferFactory;
import org.springframework.http.MediaType;
import org.springframework.test.web.reactive.server.WebTestClient;
import org.springframework.util.MimeType;
import org.springframework.web.reactive.function.server.HandlerFunction;
import org.springframework.web.reactive.function.server.HandlerStrategies;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.SignalType;
import reactor.test.StepVerifier;

class WebFluxTest extends RoutesContract {
  @Override
  WebTestClient.Builder serve(Routes routes) {
    return WebTestClient.bindToController(routes, new Uploads())
        .httpMessageCodecs(ArrowCodecs::register)
        .configureClient();
  }

  @Test
  void aFunctionalEndpointNegotiatesUnlessItHasAView() {
    WebTestClient plain = functional(request -> ServerResponse.ok().bodyValue(Routes.USERS));
    WebTestClient viewed =
        functional(
            request ->
                ServerResponse.ok()
                    .hint(JsonView.class.getName(), Routes.Public.class)
                    .body(Flux.fromIterable(Routes.USERS), User.class));

    assertThat(typeOfAnswer(plain, ARROW_OR_JSON)).isEqualTo(ARROW);
    assertThat(typeOfAnswer(plain, "*/*")).isEqualTo(MediaType.APPLICATION_JSON);
    assertThat(typeOfAnswer(viewed, ARROW_OR_JSON)).isEqualTo(MediaType.APPLICATION_JSON);
  }

  @Test
  void rowsAreLeftToAJsonEncoderThatIsNotJacksons() {
    var other =
        new AbstractEncoder<Object>(MediaType.APPLICATION_JSON) {
          @Override
          public Flux<DataBuffer> encode(
              Publisher<?> values,
              DataBufferFactory buffers,
              ResolvableType element,
              MimeType type,
              Map<String, Object> hints) {
            return Flux.just(buffers.wrap(new byte[] {'[', ']'}));
          }
        };
    WebTestClient client =
        WebTestClient.bindToController(new Routes())
            .httpMessageCodecs(
                codecs -> {
                  ArrowCodecs.register(codecs);
                  codecs.customCodecs().register(other);
                })
            .configureClient()
            .baseUrl("/users/flux")
            .build();

    assertThat(typeOfAnswer(client, ARROW_OR_JSON)).isEqualTo(MediaType.APPLICATION_JSON);
  }

  @Test
  void theLastRegistrationHolds() {
    var asFile =
        TransportOptions.defaults().withEncoding(EncodeOptions.defaults().withFormat(Format.FILE));
    WebTestClient client =
        WebTestClient.bindToController(new Routes())
            .httpMessageCodecs(
                codecs -> {
                  ArrowCodecs.register(codecs);
                  ArrowCodecs.register(codecs, asFile);
                })
            .configureClient()
            .baseUrl("/own/flux")
            .build();

    assertThat(typeOfAnswer(client, "application/json")).hasToString(ArrowHttp.FILE_TYPE);
  }

  @Test
  void aSourceThatFailsAsItClosesFailsItsBody() {
    ArrowSource source =
        out ->
            out.apply(Batches.stream(Routes.BATCHES))
                .then(Mono.error(new IllegalStateException("commit")));

    StepVerifier.create(batchesOf(source))
        .expectNextSequence(Routes.BATCHES)
        .expectError()
        .verify(PATIENCE);
  }

  @Test
  void aSourceHearsOfItsBatchesErrorAndOfCancellation() {
    var failure = new IllegalStateException("broken");
    var heard = new CompletableFuture<Throwable>();
    var ended = new CompletableFuture<SignalType>();
    Flux<RecordBatch> failing = Flux.fromIterable(Routes.BATCHES).concatWith(Mono.error(failure));

    StepVerifier.create(
            batchesOf(out -> out.apply(Batches.stream(failing)).doOnError(heard::complete)))
        .expectNextSequence(Routes.BATCHES)
        .expectError()
        .verify(PATIENCE);
    SharedLimits guards = SharedLimits.ofServer(TransportOptions.defaults());
    var encoder =
        new BodyEncoder(
            guards, guards.open(ArrowCodecs.peer(null), null), EncodeOptions.defaults());
    ArrowSource endless =
        out -> out.apply(Batches.stream(Batches.endless(100))).doFinally(ended::complete);
    encoder.encode(Mono.just(endless), new BodyType.Own()).take(5).blockLast(PATIENCE);

    assertThat(heard).isCompletedWithValue(failure);
    assertThat(ended).succeedsWithin(PATIENCE).isEqualTo(SignalType.CANCEL);
  }

  private static Flux<RecordBatch> batchesOf(ArrowSource source) {
    return functional(request -> ServerResponse.ok().bodyValue(source))
        .get()
        .exchange()
        .returnResult(RecordBatch.class)
        .getResponseBody();
  }

  private static WebTestClient functional(HandlerFunction<ServerResponse> handler) {
    return WebTestClient.bindToRouterFunction(route(any -> true, handler))
        .handlerStrategies(HandlerStrategies.builder().codecs(ArrowCodecs::register).build())
        .configureClient()
        .responseTimeout(PATIENCE)
        .codecs(ArrowCodecs::register)
        .build();
  }

  private static MediaType typeOfAnswer(WebTestClient client, String accept) {
    return client
        .get()
        .header("Accept", accept)
        .exchange()
        .expectBody()
        .returnResult()
        .getResponseHeaders()
        .getContentType();
  }

  @Test
  void oneRowOfAFluxIsLimitedAsInJson() {
    post("/uploads/flux", ARROW, notes(30_000_000, 1)).expectStatus().isEqualTo(413);
  }
}
