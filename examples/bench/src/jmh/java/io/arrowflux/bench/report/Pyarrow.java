package io.arrowflux.bench.report;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** pyarrow, decoding or encoding the logs with a codec. */
record Pyarrow(String direction, String codec) implements Side {
  private static final String SCRIPT = "examples/bench/src/jmh/python/pyarrow_peer.py";

  /** The name of the logs as {@link #writeLogs} compresses them. */
  static String logs(String codec) {
    return "logs-" + codec + ".arrows";
  }

  static boolean isInstalled(Bench bench) throws InterruptedException {
    try {
      bench.execute(List.of(bench.python, "-c", "import pyarrow"));
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  /** Both sides decode what pyarrow writes, whose linked LZ4 blocks are the harder kind. */
  static void writeLogs(Bench bench, String codec) throws IOException, InterruptedException {
    String target = bench.folder.resolve("workloads").resolve(logs(codec)).toString();
    String source = bench.workload(Workloads.LOGS).toString();
    bench.execute(List.of(bench.python, SCRIPT, "compress", codec, source, target));
  }

  @Override
  public List<String> command(Bench bench, int port, Path json) {
    Path source = bench.workload(direction.equals("decode") ? logs(codec) : Workloads.LOGS);
    return List.of(
        bench.python,
        SCRIPT,
        direction,
        codec,
        source.toString(),
        json.toString(),
        "--port=" + port,
        "--iterations=" + Bench.MEASURED_ITERATIONS,
        "--millis=" + bench.iterationMillis);
  }

  @Override
  public Result resultOf(JsonNode json) {
    return new Result(json.required("millis"), json.required("answer").asDouble());
  }
}
