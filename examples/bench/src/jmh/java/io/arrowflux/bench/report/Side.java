package io.arrowflux.bench.report;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One side of a comparison, which runs as a {@link Contestant}. */
interface Side {
  /**
   * What a side has measured.
   *
   * @param millis each iteration's time, by what the row adds to the case's name: nothing for one
   *     pass over the workload, or a percentile of a latency
   * @param answer what that pass computed, or 0 if the benchmark checks that itself
   * @param heapBytes what it allocated on the heap for each batch; NaN outside a JVM
   */
  record Result(Map<String, List<Double>> millis, double answer, double heapBytes) {
    static Map<String, List<Double>> passes(JsonNode millis) {
      return Map.of("", millis.valueStream().map(JsonNode::asDouble).toList());
    }
  }

  /** Makes what the case needs, and returns what this machine lacks for it, if anything. */
  default Optional<String> prepare(Bench bench) throws IOException, InterruptedException {
    return Optional.empty();
  }

  /** A process that waits for its turns on a loopback port, and writes JSON to a path. */
  List<String> command(Bench bench, int port, Path json) throws IOException;

  Result resultOf(JsonNode json);
}
