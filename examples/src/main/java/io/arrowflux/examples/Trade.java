package io.arrowflux.examples;

import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import reactor.core.publisher.Flux;

/** The record that the examples send. Its components become the columns. */
public record Trade(long id, Instant time, String sym, double price, int qty) {
  private static final Instant OPENING = Instant.parse("2026-01-05T09:00:00Z");
  private static final List<String> SYMBOLS = List.of("ALFA", "BRAVO", "CHARLIE", "DELTA", "ECHO");

  /** Made-up trades, the same for each subscriber. */
  public static Flux<Trade> generate(int count) {
    return Flux.range(0, count).map(Trade::numbered);
  }

  private static Trade numbered(int id) {
    var random = new SplittableRandom(id);
    return new Trade(
        id,
        OPENING.plusMillis(id),
        SYMBOLS.get(random.nextInt(SYMBOLS.size())),
        random.nextInt(9_000, 11_000) / 100.0,
        random.nextInt(1, 1_000));
  }
}
