package io.arrowflux.transport.http;

import static io.arrowflux.transport.testing.Batches.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowFlux;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.transport.NettyChunks;
import io.arrowflux.transport.spring.DataBufferChunks;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.NetworkTest;
import io.arrowflux.transport.testing.Wire;
import io.netty.buffer.ByteBufAllocator;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.NettyDataBufferFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.netty.ByteBufFlux;
import reactor.netty.DisposableServer;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServer;
import reactor.test.StepVerifier;

/** Reactor Netty's own buffers, decoded by the user's chain for a slow consumer. */
class BorrowedChunksTest extends NetworkTest {
  private static final List<RecordBatch> BATCHES = Batches.list(60, 20_000);

  private ByteBufFlux body(boolean gzip) {
    byte[] bytes = Batches.bytes(BATCHES);
    DisposableServer server =
        HttpServer.create()
            .host(Wire.HOST)
            .compress(gzip)
            .handle((request, response) -> response.sendByteArray(Mono.just(bytes)))
            .bindNow();
    closing((AutoCloseable) server::disposeNow);
    return HttpClient.newConnection()
        .compress(gzip)
        .get()
        .uri("http://" + Wire.HOST + ":" + server.port())
        .responseContent();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aQueueBehindAsByteBufferIsRefused(boolean gzip) {
    ByteBufFlux body = body(gzip);
    for (Flux<ByteBuffer> queued :
        List.of(
            Flux.range(0, 1).hide().flatMap(i -> body.asByteBuffer()),
            body.asByteBuffer().limitRate(8),
            body.asByteBuffer().publishOn(Schedulers.parallel()))) {
      for (boolean zeroCopy : List.of(false, true)) {
        StepVerifier.create(
                ArrowFlux.decode(queued, DecodeOptions.defaults().withZeroCopy(zeroCopy)))
            .expectErrorSatisfies(
                error -> assertThat(error).hasMessageContaining("NettyChunks.copyOf"))
            .verify(PATIENCE);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void thePlainChainAndCopiesGiveTheRightValues(boolean zeroCopy) {
    ByteBufFlux body = body(false);
    Flux<DataBuffer> buffers =
        body.retain().map(new NettyDataBufferFactory(ByteBufAllocator.DEFAULT)::wrap);
    for (Flux<ByteBuffer> chunks :
        List.of(
            body.asByteBuffer(),
            Flux.range(0, 1).hide().concatMap(i -> body.asByteBuffer()),
            NettyChunks.copyOf(body).limitRate(8),
            DataBufferChunks.copyOf(buffers).publishOn(Schedulers.parallel()))) {
      assertThat(
              ArrowFlux.decode(chunks, DecodeOptions.defaults().withZeroCopy(zeroCopy))
                  .delayElements(Duration.ofMillis(2))
                  .collectList()
                  .block(PATIENCE))
          .isEqualTo(BATCHES);
    }
  }
}
