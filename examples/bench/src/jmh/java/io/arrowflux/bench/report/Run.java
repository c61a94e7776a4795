package io.arrowflux.bench.report;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * One benchmark method on one workload.
 *
 * @param module the folder whose class path it runs on
 * @param options further arguments for JMH
 */
record Run(String module, String method, Path workload, List<String> options) {
  /** Arrow Java cannot do without this. Our side runs with no flag. */
  private static final String PEER_FLAG = "--add-opens=java.base/java.nio=ALL-UNNAMED";

  static Run ours(String module, String method, Path workload) {
    return new Run(module, method, workload, List.of());
  }

  static Run peer(String module, String method, Path workload) {
    return ours(module, method, workload).with("-jvmArgsAppend=" + PEER_FLAG);
  }

  Run with(String... more) {
    return new Run(
        module, method, workload, Stream.concat(options.stream(), Stream.of(more)).toList());
  }
}
