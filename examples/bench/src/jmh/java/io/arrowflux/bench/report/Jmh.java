package io.arrowflux.bench.report;

import com.fasterxml.jackson.databind.JsonNode;
import io.arrowflux.bench.JdbcBenchmark;
import io.arrowflux.bench.PostgresqlBenchmark;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.arrow.flight.Result;
import org.openjdk.jmh.util.MultisetStatistics;

/**
 * One benchmark method, in a JVM of its own.
 *
 * @param method the class's simple name, a dot, and the method's name
 * @param workload empty if the benchmark makes its own data
 */
record Jmh(String method, String workload, String flags) implements Side {
  static final String DOWNLOAD = "DownloadBenchmark.";
  static final String LATENCY = "LatencyBenchmark.";
  static final String ARROW_FLIGHT = "FlightBenchmark.download";
  static final String ARROW_FLIGHT_LATENCY = "FlightLatencyBenchmark.";

  /** Arrow Java cannot do without the first, and its manual advises the others for speed. */
  private static final String PEER_FLAGS =
      "--add-opens=java.base/java.nio=ALL-UNNAMED"
          + " -Darrow.enable_unsafe_memory_access=true -Darrow.enable_null_check_for_get=false";

  /** From JDK 24 on, Arrow Flight's allocator does not start without this. */
  private static final String PEER_UNSAFE =
      Runtime.version().feature() >= 24 ? " --sun-misc-unsafe-memory-access=allow" : "";

  /**
   * For both sides. A page's first use is a fault, which is slow in a virtual machine, and a run is
   * too short for a growing heap to settle.
   */
  private static final String WARM_HEAP = "-Xms1g -XX:+AlwaysPreTouch";

  private static final int WARMUP_ITERATIONS = 8;

  static Jmh ours(String method, String workload) {
    return new Jmh(method, workload, "");
  }

  static Jmh peer(String method, String workload) {
    return new Jmh(method, workload, PEER_FLAGS + PEER_UNSAFE);
  }

  @Override
  public Optional<String> prepare(Bench bench) {
    return method.startsWith("Postgresql") && System.getenv("PGPORT") == null
        ? Optional.of("PGPORT names no server")
        : Optional.empty();
  }

  @Override
  public List<String> command(Bench bench, int port, Path json) throws IOException {
    String time = bench.iterationMillis * (isLatency() ? 2 : 1) + "ms";
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-Djmh.ignoreLock=true"); // the other side's JMH is there too, but waits
    command.addAll(List.of("-cp", classPath(), "org.openjdk.jmh.Main", "\\." + method + "$"));
    command.addAll(
        List.of("-f", "1", "-foe", "true", "-bm", isLatency() ? "sample" : "avgt", "-tu", "ms"));
    command.addAll(List.of("-wi", "" + WARMUP_ITERATIONS, "-w", warmupMillis(bench) + "ms"));
    command.addAll(List.of("-i", "" + Bench.MEASURED_ITERATIONS, "-r", time));
    command.addAll(List.of("-rf", "json", "-rff", json.toString()));
    command.addAll(List.of("-prof", Turn.class.getName() + ":" + port, "-prof", "gc"));
    if (bench.afterOtherWork && flags.isEmpty()) {
      command.addAll(List.of("-prof", OtherWork.class.getName()));
    }
    if (!workload.isEmpty()) {
      command.addAll(List.of("-p", "file=" + bench.workload(workload)));
    }
    command.add("-jvmArgsAppend=" + (WARM_HEAP + " " + flags).strip());
    return command;
  }

  @Override
  public Result resultOf(JsonNode json) {
    JsonNode result = json.required(0);
    double heapBytes = result.requiredAt("/secondaryMetrics/gc.alloc.rate.norm/score").asDouble();
    if (isLatency()) {
      JsonNode iterations = result.requiredAt("/primaryMetric/rawDataHistogram/0");
      // Beside a bulk stream, nearly all that is allocated would be that stream's.
      return new Result(
          Map.of("-p50", percentiles(iterations, 50), "-p99", percentiles(iterations, 99)),
          0,
          method.endsWith("Idle") ? heapBytes : Double.NaN);
    }
    return new Result(
        Result.passes(result.requiredAt("/primaryMetric/rawData/0")),
        result.at("/secondaryMetrics/answer/rawData/0/0").asDouble(),
        heapBytes / batchesInAPass());
  }

  /** Each iteration is a list of times, each with how often it was seen. */
  private static List<Double> percentiles(JsonNode iterations, double rank) {
    List<Double> found = new ArrayList<>();
    for (JsonNode histogram : iterations) {
      var times = new MultisetStatistics();
      histogram.forEach(bin -> times.addValue(bin.get(0).asDouble(), bin.get(1).asLong()));
      found.add(times.getPercentile(rank));
    }
    return found;
  }

  private int batchesInAPass() {
    if (method.startsWith("Postgresql")) {
      return PostgresqlBenchmark.BATCHES;
    }
    return workload.isEmpty() ? JdbcBenchmark.BATCHES : Workloads.batchesIn(workload);
  }

  private boolean isLatency() {
    return method.contains(LATENCY);
  }

  /** Network code takes longer to compile, and has to share the cores with the compiler. */
  private int warmupMillis(Bench bench) {
    boolean network = method.startsWith(DOWNLOAD) || method.equals(ARROW_FLIGHT) || isLatency();
    return bench.iterationMillis * (network ? 4 : 2);
  }

  /** Arrow Flight runs on the Netty that it was built with, which is not ours. */
  private String classPath() throws IOException {
    if (!method.equals(ARROW_FLIGHT) && !method.startsWith(ARROW_FLIGHT_LATENCY)) {
      return System.getProperty("java.class.path");
    }
    return String.join(
        File.pathSeparator,
        Path.of("examples/bench/target/test-classes").toAbsolutePath().toString(),
        Files.readString(Path.of("examples/bench/target/jmh.classpath")),
        Files.readString(Path.of("transport/flight-peer/target/peer.classpath")));
  }
}
