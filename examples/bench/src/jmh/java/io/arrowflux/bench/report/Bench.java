package io.arrowflux.bench.report;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Where the sides run, and for how long. */
final class Bench {
  static final int MEASURED_ITERATIONS = 7;

  final Path folder = Path.of("target", "bench").toAbsolutePath();
  final int iterationMillis = Integer.parseInt(System.getProperty("bench.millis"));
  final boolean afterOtherWork = Boolean.getBoolean("bench.afterOtherWork");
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

  boolean succeeds(List<String> command) throws InterruptedException {
    try {
      execute(command);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  void execute(List<String> command) throws IOException, InterruptedException {
    await(start(command));
  }

  Process start(List<String> command) throws IOException {
    return new ProcessBuilder(command)
        .redirectErrorStream(true)
        .redirectOutput(Redirect.appendTo(log.toFile()))
        .start();
  }

  void await(Process process) throws IOException, InterruptedException {
    if (process.waitFor() != 0) {
      throw new IOException("a process failed; see " + log);
    }
  }
}
