package io.arrowflux.bench.report;

import java.io.IOException;

/** One side of a comparison. Equal sides are measured once in a run. */
interface Side {
  /**
   * One measurement.
   *
   * @param millis the median time of one pass over the workload
   * @param answer what that pass computed, or 0 if the benchmark checks that itself
   */
  record Result(double millis, double answer) {}

  Result measure(Bench bench) throws IOException, InterruptedException;
}
