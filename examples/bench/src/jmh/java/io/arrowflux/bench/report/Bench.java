package io.arrowflux.bench.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.StreamSupport;

/** Where the sides run, and for how long. */
final class Bench {
  static final int WARMUP_ITERATIONS = 16;
  static final int MEASURED_ITERATIONS = 4;

  final Path folder = Path.of("target", "bench").toAbsolutePath();
  final Path result = folder.resolve("last.json");
  final int iterationMillis = Integer.parseInt(System.getProperty("bench.millis"));
  final String python = System.getProperty("bench.python");
  private final Path log = folder.resolve("processes.log");
  private final Workloads workloads;

  Bench() throws IOException {
    workloads = new Workloads(Files.createDirectories(folder.resolve("workloads")));
    Files.deleteIfExists(log);
  }

  Path workload(String name) {
    return workloads.file(name);
  }

  void execute(List<String> command) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(Redirect.appendTo(log.toFile()))
            .start();
    if (process.waitFor() != 0) {
      throw new IOException("a process failed; see " + log);
    }
  }

  /** Runs a process that writes to {@link #result}. */
  JsonNode resultOf(List<String> command) throws IOException, InterruptedException {
    Files.deleteIfExists(result);
    execute(command);
    return new JsonMapper().readTree(result.toFile());
  }

  static double median(JsonNode numbers) {
    double[] sorted =
        StreamSupport.stream(numbers.spliterator(), false)
            .mapToDouble(JsonNode::asDouble)
            .sorted()
            .toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
