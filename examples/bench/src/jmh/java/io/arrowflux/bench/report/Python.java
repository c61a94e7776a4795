package io.arrowflux.bench.report;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.flight.Result;

/**
 * pyarrow or Polars, doing one of the jobs in {@code peer.py}.
 *
 * @param library the module that the job imports
 */
record Python(String library, String job, String workload) implements Side {
  private static final String SCRIPT = "examples/bench/src/jmh/python/peer.py";

  static Python pyarrow(String job, String workload) {
    return new Python("pyarrow", job, workload);
  }

  /** Both sides decode what pyarrow compresses, whose linked LZ4 blocks are the harder kind. */
  static String compressedLogs(String codec) {
    return "logs-" + codec + ".arrows";
  }

  @Override
  public Optional<String> prepare(Bench bench) throws IOException, InterruptedException {
    if (!bench.succeeds(List.of(bench.python, "-c", "import pyarrow, " + library))) {
      return Optional.of(bench.python + " has no " + library + "; set -Dbench.python");
    }
    Path target = bench.workload(workload);
    if (!Workloads.isOurs(workload)) {
      Path source = bench.workload(Workloads.sourceOf(workload));
      bench.execute(List.of(bench.python, SCRIPT, "convert", source.toString(), target.toString()));
    }
    return Optional.empty();
  }

  @Override
  public List<String> command(Bench bench, int port, Path json) {
    return List.of(
        bench.python,
        SCRIPT,
        "measure",
        bench.workload(workload).toString(),
        json.toString(),
        job,
        "--port=" + port,
        "--iterations=" + Bench.MEASURED_ITERATIONS,
        "--millis=" + bench.iterationMillis);
  }

  @Override
  public Result resultOf(JsonNode json) {
    return new Result(
        Result.passes(json.required("millis")), json.required("answer").asDouble(), Double.NaN);
  }
}
