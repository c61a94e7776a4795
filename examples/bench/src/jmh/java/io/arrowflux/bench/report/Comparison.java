package io.arrowflux.bench.report;

/**
 * Our side beside a peer, on the same data.
 *
 * @param slack by what share the answers may differ: encoders pad and compress in their own ways
 */
record Comparison(String name, Side ours, String peerName, Side peer, double slack) {
  Comparison(String name, Side ours, String peerName, Side peer) {
    this(name, ours, peerName, peer, 0);
  }

  /** Both sides' times in one run. */
  record Outcome(double ourMillis, double peerMillis) {
    /** Our throughput over the peer's, rounded down to two places. */
    double ratio() {
      return Math.floor(100 * peerMillis / ourMillis) / 100;
    }
  }

  Outcome outcome(Side.Result ours, Side.Result peer) {
    if (Math.abs(ours.answer() - peer.answer()) > slack * peer.answer()) {
      throw new IllegalStateException(
          "our answer is %.0f, and the peer's %.0f".formatted(ours.answer(), peer.answer()));
    }
    return new Outcome(ours.millis(), peer.millis());
  }
}
