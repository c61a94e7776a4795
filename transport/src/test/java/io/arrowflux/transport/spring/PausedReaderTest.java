package io.arrowflux.transport.spring;

import static io.arrowflux.transport.testing.Batches.PATIENCE;
import static io.arrowflux.transport.testing.Batches.awaitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowFlux;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.transport.channel.Backlog;
import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.http.ArrowHttp;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.Gauge;
import io.arrowflux.transport.testing.NetworkTest;
import io.arrowflux.transport.testing.Wire;
import io.netty.channel.Channel;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.http.server.reactive.ReactorHttpHandlerAdapter;
import org.springframework.web.reactive.function.server.HandlerFunction;
import org.springframework.web.reactive.function.server.HandlerStrategies;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.netty.http.HttpProtocol;

/** What waits in WebFlux's channel, which the budget's own figures would not show if it escaped. */
class PausedReaderTest extends NetworkTest {
  private static final int CHUNK = 64 << 10;
  private static final int BATCHES = 100;

  private final Gauge gauge = new Gauge();
  private final AtomicInteger made = new AtomicInteger();
  private final CompletableFuture<Channel> served = new CompletableFuture<>();

  @ParameterizedTest
  @EnumSource(names = {"HTTP11", "H2C"})
  void oneChunkWaitsAndTheRestFollows(HttpProtocol protocol) {
    Sinks.Empty<Void> resume = Sinks.empty();
    CompletableFuture<Long> count =
        Wire.httpClient(serve(protocol))
            .protocol(protocol)
            .get()
            .response((response, body) -> body.asByteArray().delaySubscription(resume.asMono()))
            .map(ByteBuffer::wrap)
            .as(ArrowFlux::decode)
            .count()
            .toFuture();
    awaitUntil(() -> made.get() > 0);
    Mono.delay(Duration.ofMillis(200))
        .repeat()
        .map(tick -> made.get())
        .buffer(2, 1)
        .filter(last -> last.get(0).equals(last.get(1)))
        .blockFirst(PATIENCE);
    Channel channel = served.join();

    assertThat(made).hasValueLessThan(BATCHES);
    assertThat(channel.bytesBeforeWritable()).isLessThan(CHUNK);
    awaitUntil(() -> gauge.memory.get() > 0);

    resume.tryEmitEmpty().orThrow();
    assertThat(count).succeedsWithin(PATIENCE).isEqualTo((long) BATCHES);
    awaitUntil(() -> channel.pipeline().get(Backlog.class) == null && gauge.memory.get() == 0);
  }

  private int serve(HttpProtocol protocol) {
    Flux<RecordBatch> batches =
        Batches.endless(8 * CHUNK).take(BATCHES).doOnNext(batch -> made.incrementAndGet());
    HandlerFunction<ServerResponse> handler =
        request -> {
          served.complete(Channels.of(ArrowCodecs.nativeOf(request.exchange().getRequest())));
          return ServerResponse.ok().bodyValue(Batches.stream(batches));
        };
    var strategies =
        HandlerStrategies.builder()
            .codecs(codecs -> ArrowCodecs.register(codecs, options.withListener(gauge)))
            .build();
    var adapter =
        new ReactorHttpHandlerAdapter(
            RouterFunctions.toHttpHandler(RouterFunctions.route(any -> true, handler), strategies));
    return start(ArrowHttp.guarded(Wire.httpServer().protocol(protocol).handle(adapter), options));
  }
}
