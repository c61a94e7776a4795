package io.arrowflux.examples;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowStream;
import io.arrowflux.Partitioning;
import io.arrowflux.schema.Schema;
import io.arrowflux.transport.RunningServer;
import io.arrowflux.transport.tcp.ArrowTcp;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import reactor.core.publisher.Flux;
import reactor.netty.tcp.TcpServer;

/**
 * Joins the files of two producers, splits the rows by symbol, and offers each symbol live on a
 * port of its own. A subscriber that stalls loses its place, and holds up nobody.
 */
public final class JoinAndBroadcast {
  private JoinAndBroadcast() {}

  /** Both files' rows, in a schema that holds all their values. */
  static <T> Flux<T> joined(Path first, Path second, Function<ArrowStream, Flux<T>> scope) {
    return ArrowFlux.read(
        first,
        a ->
            ArrowFlux.read(
                second,
                b -> {
                  Schema common = Schema.common(a.schema(), b.schema());
                  return scope.apply(a.conformTo(common).concatWith(b.conformTo(common)));
                }));
  }

  /** A server for each symbol, as it appears. */
  static Flux<Map.Entry<String, RunningServer>> bySymbol(ArrowStream trades) {
    return trades
        .partition(Partitioning.byKey("sym"))
        .flatMap(
            part -> {
              ArrowStream feed = part.stream().broadcast().stream();
              return ArrowTcp.server(TcpServer.create().host("127.0.0.1"))
                  .send(feed)
                  .bind()
                  .map(server -> Map.entry(String.valueOf(part.key().get(0)), server));
            },
            Integer.MAX_VALUE);
  }

  /** Arguments: two streams or files, each with a column {@code sym}. */
  public static void main(String[] args) {
    joined(
            Path.of(args[0]),
            Path.of(args[1]),
            trades ->
                bySymbol(trades.transform(batches -> batches.delayElements(Duration.ofSeconds(1)))))
        .doOnNext(
            feed -> System.out.println(feed.getKey() + " is on port " + feed.getValue().port()))
        .flatMap(feed -> feed.getValue().onDispose(), Integer.MAX_VALUE)
        .blockLast();
  }
}
