package io.arrowflux.transport.spring;

import static io.arrowflux.transport.testing.Batches.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arrowflux.ArrowMessages;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.rows.Rows;
import io.arrowflux.transport.http.ArrowHttp;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.NetworkTest;
import io.arrowflux.transport.testing.Wire;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.codec.ServerCodecConfigurer;
import org.springframework.http.server.reactive.ReactorHttpHandlerAdapter;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.config.EnableWebFlux;
import org.springframework.web.reactive.config.WebFluxConfigurer;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.adapter.WebHttpHandlerBuilder;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** An annotated controller on a real server. The manual quotes it. */
class ControllerTest extends NetworkTest {
  private static final MediaType ARROW = MediaType.valueOf(ArrowHttp.STREAM_TYPE);

  @Configuration
  @EnableWebFlux
  static class Enabled {}

  @Configuration
  static class ArrowConfiguration implements WebFluxConfigurer {
    @Override
    public void configureHttpMessageCodecs(ServerCodecConfigurer codecs) {
      ArrowCodecs.register(codecs);
    }
  }

  record Quote(String sym, double bid) {}

  @RestController
  static class Quotes {
    @GetMapping("/quotes") // Arrow for a client that accepts it, and JSON otherwise
    Flux<Quote> quotes() {
      return Flux.range(0, 10_000).map(i -> new Quote("ABC", i));
    }

    @PostMapping("/quotes")
    Mono<Long> count(@RequestBody Flux<Quote> quotes) {
      return quotes.count();
    }
  }

  @RestController
  static class Others {
    @PostMapping("/ids")
    Flux<RecordBatch> ids(@RequestBody Flux<RecordBatch> batches) {
      return batches.map(batch -> batch.select("id"));
    }

    @GetMapping(path = "/none", produces = ArrowHttp.STREAM_TYPE)
    Flux<Quote> none() {
      return Flux.empty();
    }

    @GetMapping("/forbidden")
    Flux<RecordBatch> forbidden() {
      return Flux.error(new ResponseStatusException(HttpStatus.FORBIDDEN));
    }
  }

  private WebClient web;

  @BeforeEach
  void startSpring() {
    var context =
        closing(
            new AnnotationConfigApplicationContext(
                Enabled.class, ArrowConfiguration.class, Quotes.class, Others.class));
    var adapter =
        new ReactorHttpHandlerAdapter(WebHttpHandlerBuilder.applicationContext(context).build());
    String url =
        "http://"
            + Wire.HOST
            + ":"
            + start(ArrowHttp.guarded(Wire.httpServer().handle(adapter), options));
    web = WebClient.builder().baseUrl(url).codecs(ArrowCodecs::register).build();
  }

  @Test
  void recordsAreArrowForAClientThatAcceptsIt() {
    var response =
        web.get().uri("/quotes").accept(ARROW).retrieve().toEntityList(Quote.class).block(PATIENCE);

    assertThat(response.getHeaders().getContentType()).isEqualTo(ARROW);
    assertThat(response.getBody()).isEqualTo(new Quotes().quotes().collectList().block());
  }

  @Test
  void recordsStayJsonForOtherClients() {
    var response = web.get().uri("/quotes").retrieve().toEntityList(Quote.class).block(PATIENCE);

    assertThat(response.getHeaders().getContentType()).isEqualTo(MediaType.APPLICATION_JSON);
    assertThat(response.getBody()).hasSize(10_000);
  }

  @Test
  void recordsAreUploadedAsArrowOrJson() {
    for (MediaType type : List.of(ARROW, MediaType.APPLICATION_JSON)) {
      var response =
          web.post()
              .uri("/quotes")
              .contentType(type)
              .body(new Quotes().quotes(), Quote.class)
              .retrieve();

      assertThat(response.bodyToMono(Long.class).block(PATIENCE)).isEqualTo(10_000);
    }
  }

  @Test
  void batchesGoInAndOut() {
    List<RecordBatch> batches = Batches.list(3, 1_000);

    var reply =
        web.post()
            .uri("/ids")
            .body(Flux.fromIterable(batches), RecordBatch.class)
            .retrieve()
            .bodyToFlux(RecordBatch.class);

    assertThat(reply.collectList().block(PATIENCE))
        .isEqualTo(batches.stream().map(batch -> batch.select("id")).toList());
  }

  @Test
  void noRecordsStillHaveTheirSchema() {
    byte[] body = web.get().uri("/none").retrieve().bodyToMono(byte[].class).block(PATIENCE);

    assertThat(ArrowMessages.decodeSchema(ByteBuffer.wrap(body)))
        .isEqualTo(Rows.of(Quote.class).schema());
  }

  @Test
  void anErrorBeforeTheFirstBatchKeepsItsStatus() {
    var reply = web.get().uri("/forbidden").retrieve().bodyToFlux(RecordBatch.class);

    assertThatThrownBy(() -> reply.blockLast(PATIENCE))
        .isInstanceOf(WebClientResponseException.Forbidden.class);
  }

  @Test
  void anUploadThatIsNotArrowOrLacksAColumnIsABadRequest() {
    for (byte[] body : List.of("<html>".getBytes(UTF_8), Batches.bytes(Batches.list(1, 10)))) {
      var reply =
          web.post()
              .uri("/quotes")
              .contentType(ARROW)
              .bodyValue(body)
              .retrieve()
              .toBodilessEntity();

      assertThatThrownBy(() -> reply.block(PATIENCE))
          .isInstanceOf(WebClientResponseException.BadRequest.class);
    }
  }
}
