package io.arrowflux.bench.report;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Our side beside a peer, on the same data.
 *
 * @param slack by what share the answers may differ: encoders pad and compress in their own ways
 */
record Comparison(String name, Side ours, String peerName, Side peer, double slack) {
  Comparison(String name, Side ours, String peerName, Side peer) {
    this(name, ours, peerName, peer, 0);
  }

  /** Both sides' times, taken one right after the other, and what they allocated for each batch. */
  record Outcome(double ourMillis, double peerMillis, double ourBytes, double peerBytes) {
    /** Of an even number, the worse of the middle two. */
    static Outcome median(List<Outcome> all) {
      List<Outcome> sorted =
          all.stream().sorted(Comparator.comparingDouble(Outcome::ratio)).toList();
      return sorted.get((sorted.size() - 1) / 2);
    }

    /** Our throughput over the peer's, rounded down to two places. */
    double ratio() {
      return Math.floor(100 * peerMillis / ourMillis) / 100;
    }
  }

  /**
   * Gives the case's rows by name. The sides take turns, so that a slow spell of the machine hits
   * both.
   */
  Map<String, Outcome> measure(Bench bench) throws IOException, InterruptedException {
    try (var first = new Contestant(ours, bench, "ours");
        var second = new Contestant(peer, bench, "peer")) {
      for (int i = 0; i < Bench.MEASURED_ITERATIONS; i++) {
        first.takeTurn();
        second.takeTurn();
      }
      return rows(first.result(), second.result());
    }
  }

  private Map<String, Outcome> rows(Side.Result ours, Side.Result peer) {
    if (Math.abs(ours.answer() - peer.answer()) > slack * peer.answer()) {
      throw new IllegalStateException(
          "our answer is %.0f, and the peer's %.0f".formatted(ours.answer(), peer.answer()));
    }
    Map<String, Outcome> rows = new TreeMap<>();
    ours.millis()
        .forEach(
            (suffix, ourMillis) -> {
              List<Double> peerMillis = peer.millis().get(suffix);
              rows.put(
                  name + suffix,
                  Outcome.median(
                      IntStream.range(0, Bench.MEASURED_ITERATIONS)
                          .mapToObj(
                              i ->
                                  new Outcome(
                                      ourMillis.get(i),
                                      peerMillis.get(i),
                                      ours.heapBytes(),
                                      peer.heapBytes()))
                          .toList()));
            });
    return rows;
  }
}
