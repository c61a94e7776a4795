package io.arrowflux.transport;

import static io.arrowflux.transport.testing.Batches.PATIENCE;
import static io.arrowflux.transport.testing.Batches.awaitUntil;
import static io.arrowflux.transport.testing.Batches.stream;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.Mailbox;
import io.arrowflux.transport.testing.NetworkTest;
import io.arrowflux.transport.testing.Wire;
import io.netty.util.concurrent.EventExecutor;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.reactivestreams.Publisher;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.HttpResources;
import reactor.netty.resources.LoopResources;
import reactor.netty.tcp.TcpResources;
import reactor.test.StepVerifier;

/** No stream keeps an event loop from the others, and no error keeps a call open. */
class FairnessTest extends NetworkTest {
  private final Mailbox<String> events = new Mailbox<>();

  @ParameterizedTest
  @EnumSource
  void aFilterThatDropsEveryRowLeavesTheLoopToOthers(Wire wire) throws Exception {
    var tested = new AtomicLong();
    Flux<RecordBatch> endless = Batches.endless(100).doOnCancel(() -> events.add("cancelled"));
    int port =
        start(
            wire.server(options)
                .send(stream(endless).filter((batch, row) -> tested.incrementAndGet() < 0)));

    Disposable call = wire.client(port).receive().onErrorComplete().subscribe();
    awaitUntil(() -> tested.get() > 10_000);
    for (EventExecutor loop :
        List.of(TcpResources.get(), HttpResources.get()).stream()
            .flatMap(FairnessTest::loops)
            .toList()) {
      assertThat(loop.submit(() -> {}).await(PATIENCE.toMillis())).isTrue();
    }
    call.dispose();

    assertThat(events.take()).isEqualTo("cancelled");
  }

  @ParameterizedTest
  @EnumSource(names = "WEBFLUX", mode = EnumSource.Mode.EXCLUDE) // Spring calls those handlers
  void anErrorFromAHandlerEndsItsCallAndFreesItsSlot(Wire wire) throws Exception {
    var missing = new NoClassDefFoundError("missing");
    Function<Object, RecordBatch> broken =
        any -> {
          throw missing;
        };
    ArrowStream sound = stream(Batches.list(3, 100));

    failsTwice(
        wire, to -> to.send(out -> Mono.just(broken.apply(out)).then()), ArrowClient::receive);
    failsTwice(wire, to -> to.send(sound.transform(all -> all.map(broken))), ArrowClient::receive);
    failsTwice(wire, to -> to.receive(in -> Mono.just(broken.apply(in))), from -> from.send(sound));
    failsTwice(wire, to -> to.receive(in -> in.batches().map(broken)), from -> from.send(sound));
    failsTwice(
        wire,
        to -> to.exchange(in -> in.transform(all -> all.map(broken))),
        from -> from.exchange(sound));
  }

  private void failsTwice(
      Wire wire,
      Function<Endpoint<ArrowServer>, ArrowServer> serve,
      Function<ArrowClient, Publisher<?>> call)
      throws InterruptedException {
    RunningServer server = closing(serve.apply(wire.server(options)).bindNow());
    for (int i = 0; i < 2; i++) {
      StepVerifier.create(Flux.from(call.apply(wire.client(server.port()))).then())
          .expectError()
          .verify(PATIENCE);
      assertThat(errors.take()).isInstanceOf(NoClassDefFoundError.class);
    }
    server.shutdown(PATIENCE.multipliedBy(2)).block(PATIENCE); // no call is left to wait for
  }

  private static Stream<EventExecutor> loops(LoopResources resources) {
    return StreamSupport.stream(resources.onServer(false).spliterator(), false);
  }
}
