package io.arrowflux.bench.report;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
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

  /** Both sides' times for one pass, taken one right after the other. */
  record Outcome(double ourMillis, double peerMillis) {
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

  /** The sides take turns, so that a slow spell of the machine hits both. */
  Outcome measure(Bench bench) throws IOException, InterruptedException {
    try (var first = new Contestant(ours, bench, "ours");
        var second = new Contestant(peer, bench, "peer")) {
      for (int i = 0; i < Bench.MEASURED_ITERATIONS; i++) {
        first.takeTurn();
        second.takeTurn();
      }
      return outcome(first.result(), second.result());
    }
  }

  private Outcome outcome(Side.Result ours, Side.Result peer) {
    if (Math.abs(ours.answer() - peer.answer()) > slack * peer.answer()) {
      throw new IllegalStateException(
          "our answer is %.0f, and the peer's %.0f".formatted(ours.answer(), peer.answer()));
    }
    return Outcome.median(
        IntStream.range(0, Bench.MEASURED_ITERATIONS)
            .mapToObj(
                i ->
                    new Outcome(
                        ours.millis().required(i).asDouble(), peer.millis().required(i).asDouble()))
            .toList());
  }
}
