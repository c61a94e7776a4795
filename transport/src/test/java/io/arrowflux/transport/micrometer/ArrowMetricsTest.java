package io.arrowflux.transport.micrometer;

import static io.arrowflux.transport.testing.Batches.PATIENCE;
import static io.arrowflux.transport.testing.Batches.stream;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.Heavy;
import io.arrowflux.transport.testing.NetworkTest;
import io.arrowflux.transport.testing.Wire;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;

class ArrowMetricsTest extends NetworkTest {
  private final MeterRegistry registry = new SimpleMeterRegistry();
  private final TransportOptions counted = options.withListener(ArrowMetrics.of(registry, "test"));

  @ParameterizedTest
  @EnumSource(names = {"TCP", "HTTP", "WEBSOCKET", "WEBFLUX", "FLIGHT"})
  void anExchangeIsCountedEachWay(Wire wire) {
    RecordBatch twoRows = RecordBatch.concat(Batches.list(2, 1_000));
    List<RecordBatch> batches = List.of(twoRows, twoRows, twoRows);

    wire.client(start(wire.server(counted).exchange(in -> in)))
        .exchange(stream(batches))
        .blockLast(PATIENCE);

    double envelopes = wire == Wire.FLIGHT ? 128 : 0;
    for (String direction : List.of("in", "out")) {
      assertThat(count("arrowflux.batches", "direction", direction)).isEqualTo(3);
      assertThat(count("arrowflux.rows", "direction", direction)).isEqualTo(6);
      assertThat(count("arrowflux.bytes", "direction", direction))
          .isCloseTo(Batches.bytes(batches).length, within(envelopes));
    }
  }

  @Test
  void aStreamIsOpenUntilItsClientLeaves() {
    int port = start(Wire.TCP.server(counted).send(stream(Batches.endless(1_000))));

    Disposable client =
        Wire.TCP.client(port).receive().concatMap(batch -> Flux.never()).subscribe();
    assertOpenStreamsBecome(1);
    client.dispose();
    assertOpenStreamsBecome(0);
  }

  @Test
  void memoryWaitsAndEvictionsShow() {
    int port =
        start(Wire.TCP.server(counted.withMaxMemoryBytes(4 << 20)).receive(ArrowStream::batches));
    for (int i = 0; i < 3; i++) {
      closing(
          Wire.TCP
                  .client(port)
                  .send(Heavy.thenSilence(Heavy.withDictionary(3 << 20)))
                  .onErrorComplete()
                  .subscribe()
              ::dispose);
    }

    Batches.awaitUntil(() -> registry.find("arrowflux.evictions").counter() != null);

    assertThat(count("arrowflux.waits", "protocol", "tcp")).isPositive();
    Batches.awaitUntil(() -> registry.get("arrowflux.memory.used").gauge().value() > 3 << 20);
  }

  @Test
  void errorsAreCountedByKind() throws Exception {
    int port = start(Wire.TCP.server(counted).receive(ArrowStream::batches));

    connect(port).getOutputStream().write("GET / HTTP/1.1\r\n".getBytes(UTF_8));
    errors.take();

    assertThat(count("arrowflux.errors", "kind", "not_arrow")).isEqualTo(1);
  }

  private double count(String meter, String tag, String value) {
    return registry.get(meter).tags("name", "test", tag, value).counter().count();
  }

  private void assertOpenStreamsBecome(double expected) {
    var seen =
        Flux.interval(Duration.ofMillis(10))
            .onBackpressureDrop()
            .mapNotNull(tick -> registry.find("arrowflux.streams.open").gauge())
            .any(gauge -> gauge.value() == expected);
    assertThat(seen.block(PATIENCE)).isTrue();
  }
}
