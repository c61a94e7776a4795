package io.arrowflux.bench.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.StreamSupport;

/** Runs benchmarks in JVMs of their own, and keeps their results. */
final class Jmh {
  /** Network code takes longer to compile, and has to share the cores with the compiler. */
  private static final int NETWORK_WARMUP_SECONDS = 8;

  private static final int WARMUP_SECONDS = 4;
  private static final int MEASURED_SECONDS = 3;

  private final Path folder;
  private final Map<Run, List<JsonNode>> results = new HashMap<>();

  Jmh(Path folder) {
    this.folder = folder;
  }

  /** Makes sure that a run was made this many times. */
  void run(Run run, int times) throws IOException, InterruptedException {
    List<JsonNode> forks = results.computeIfAbsent(run, first -> new ArrayList<>());
    while (forks.size() < times) {
      System.out.printf("%s on %s%n", run.method(), run.workload().getFileName());
      forks.add(fork(run));
    }
  }

  /** The median time for the whole workload, over all iterations of all forks. */
  double seconds(Run run) {
    double[] micros =
        results.get(run).stream()
            .flatMap(
                fork ->
                    StreamSupport.stream(fork.at("/primaryMetric/rawData/0").spliterator(), false))
            .mapToDouble(JsonNode::asDouble)
            .sorted()
            .toArray();
    return (micros[(micros.length - 1) / 2] + micros[micros.length / 2]) / 2e6;
  }

  double allocatedBytes(Run run) {
    return results
        .get(run)
        .get(0)
        .requiredAt("/secondaryMetrics/gc.alloc.rate.norm/score")
        .asDouble();
  }

  double percentileMicros(Run run, String percentile) {
    return results
        .get(run)
        .get(0)
        .requiredAt("/primaryMetric/scorePercentiles/" + percentile)
        .asDouble();
  }

  private JsonNode fork(Run run) throws IOException, InterruptedException {
    File result = folder.resolve("last.json").toFile();
    File log = folder.resolve("jmh.log").toFile();
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-cp", classPath(run.module()), "org.openjdk.jmh.Main"));
    command.addAll(List.of("\\." + run.method() + "$", "-p", "file=" + run.workload()));
    command.addAll(
        List.of("-f", "1", "-foe", "true", "-w", "1s", "-r", "1s", "-tu", "us", "-prof", "gc"));
    command.addAll(
        List.of(
            "-wi", "" + (run.module().equals("codec") ? WARMUP_SECONDS : NETWORK_WARMUP_SECONDS)));
    command.addAll(List.of("-i", "" + MEASURED_SECONDS, "-rf", "json", "-rff", result.getPath()));
    command.addAll(run.options().contains("-bm") ? List.of() : List.of("-bm", "avgt"));
    command.addAll(run.options());
    Process jmh =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log))
            .start();
    if (jmh.waitFor() != 0) {
      throw new IOException(run.method() + " failed; see " + log);
    }
    return new JsonMapper().readTree(result).required(0);
  }

  private static String classPath(String module) throws IOException {
    Path target = Path.of(module, "target").toAbsolutePath();
    return String.join(
        File.pathSeparator,
        target.resolve("test-classes").toString(),
        target.resolve("classes").toString(),
        Files.readString(target.resolve("jmh.classpath")));
  }
}
