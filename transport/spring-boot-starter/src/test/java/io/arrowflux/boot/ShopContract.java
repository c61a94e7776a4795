package io.arrowflux.boot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.Field;
import io.arrowflux.transport.http.ArrowHttp;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.http.MediaType;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import reactor.test.StepVerifier;

/** What the starter gives {@link Shop} on a real server of either stack, through Boot's client. */
abstract class ShopContract {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final MediaType ARROW = MediaType.valueOf(ArrowHttp.STREAM_TYPE);

  private ConfigurableApplicationContext application;
  private WebClient web;

  abstract SpringApplicationBuilder onStack(SpringApplicationBuilder shop);

  /**
   * Each test has its own server. After a client has left in mid-response, WebFlux on Tomcat
   * sometimes closes the connection of a later request, with JSON as with Arrow.
   */
  @BeforeEach
  void start() {
    application =
        onStack(new SpringApplicationBuilder(Shop.class))
            .properties(
                "server.address=127.0.0.1",
                "server.port=0",
                "spring.reactor.netty.shutdown-quiet-period=0",
                "spring.jackson.property-naming-strategy=SNAKE_CASE",
                "arrowflux.max-message-size=16KB")
            .run();
    String port = application.getEnvironment().getProperty("local.server.port");
    web = application.getBean(WebClient.Builder.class).baseUrl("http://127.0.0.1:" + port).build();
  }

  @AfterEach
  void stop() {
    application.close();
  }

  @Test
  void rowsFollowBootsMapper() {
    RecordBatch batch = get("/orders").bodyToMono(RecordBatch.class).block(PATIENCE);

    assertThat(batch.schema().fields()).map(Field::name).containsExactly("order_id", "item");
    assertThat(get("/orders").bodyToFlux(Shop.Order.class).collectList().block(PATIENCE))
        .containsExactly(new Shop.Order(7, "tea", null));
    assertThat(web.get().uri("/orders").retrieve().bodyToMono(String.class).block(PATIENCE))
        .isEqualTo("[{\"order_id\":7,\"item\":\"tea\"}]");
  }

  @Test
  void uploadsAreLimitedByThePropertiesAndCounted() {
    assertThat(upload(100)).isEqualTo(100);
    assertThatThrownBy(() -> upload(200))
        .isInstanceOfSatisfying(
            WebClientResponseException.class,
            refusal -> assertThat(refusal.getStatusCode().value()).isEqualTo(413));

    MeterRegistry meters = application.getBean(MeterRegistry.class);
    assertThat(meters.get("arrowflux.errors").tag("kind", "limit_exceeded").counter().count())
        .isEqualTo(1);
    assertThat(meters.get("arrowflux.rows").tag("direction", "in").counters())
        .anyMatch(rows -> rows.count() >= 100);
  }

  @Test
  void aFailureDoesNotLookLikeTheEnd() {
    StepVerifier.create(get("/failing").bodyToFlux(RecordBatch.class))
        .expectNext(Shop.TICKS)
        .expectError()
        .verify(PATIENCE);
  }

  @Test
  void aFeedStreamsUntilItsClientLeaves() {
    assertThat(get("/feed").bodyToFlux(RecordBatch.class).take(3).count().block(PATIENCE))
        .isEqualTo(3);
    assertThat(application.getBean(Shop.class).cancelled).succeedsWithin(PATIENCE);
  }

  @Test
  void bootsOwnEndpointsAndErrorsStayAsTheyWere() {
    assertThat(
            web.get()
                .uri("/actuator/health")
                .accept(ARROW, MediaType.ALL)
                .retrieve()
                .bodyToMono(String.class)
                .block(PATIENCE))
        .contains("\"UP\"");
    assertThatThrownBy(() -> get("/missing").toBodilessEntity().block(PATIENCE))
        .isInstanceOf(WebClientResponseException.NotFound.class);
  }

  private WebClient.ResponseSpec get(String path) {
    return web.get().uri(path).accept(ARROW).retrieve();
  }

  private Integer upload(int count) {
    var request = web.post().uri("/orders").contentType(ARROW).bodyValue(Shop.many(count));
    return request.retrieve().bodyToMono(Integer.class).block(PATIENCE);
  }
}
