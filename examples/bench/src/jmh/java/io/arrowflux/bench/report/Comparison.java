package io.arrowflux.bench.report;

/** Our run beside a peer's, on the same data. */
record Comparison(String name, Run ours, String peerName, Run peer) {
  /** Our throughput over the peer's. */
  double ratio(Jmh jmh) {
    return jmh.seconds(peer) / jmh.seconds(ours);
  }
}
