package io.arrowflux.bench.report;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs the benchmarks from the project's root, and writes the results to {@code target/bench}. */
public final class Benchmarks {
  private final Bench bench;
  private final Report report = new Report();
  private final List<String> failures = new ArrayList<>();

  private Benchmarks(Bench bench) {
    this.bench = bench;
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    new Benchmarks(new Bench()).run(Integer.parseInt(System.getProperty("bench.runs")));
  }

  /** Whole runs follow one another, so that a slow spell of the machine spoils only one. */
  private void run(int runs) throws IOException, InterruptedException {
    List<Comparison> cases = chosen();
    for (int run = 1; run <= runs; run++) {
      System.out.printf("Run %d of %d%n", run, runs);
      for (Comparison each : cases) {
        compare(each);
      }
      report.writeTo(bench.folder);
    }
    System.out.println(report.tables());
    if (!failures.isEmpty()) {
      throw new IllegalStateException(String.join("\n", failures));
    }
  }

  private List<Comparison> chosen() throws IOException, InterruptedException {
    Pattern only = Pattern.compile(System.getProperty("bench.only"));
    List<Comparison> cases = new ArrayList<>();
    for (Comparison each :
        Stream.concat(Cases.ORDINARY.stream(), Cases.SPECIAL.stream()).toList()) {
      if (only.matcher(each.name()).find() && prepare(each)) {
        cases.add(each);
      }
    }
    if (cases.isEmpty()) {
      throw new IllegalArgumentException("no case that can run matches " + only);
    }
    return cases;
  }

  /** Tells whether the case can run here. */
  private boolean prepare(Comparison comparison) throws IOException, InterruptedException {
    if (!(comparison.peer() instanceof Pyarrow peer)) {
      return true;
    }
    if (!Pyarrow.isInstalled(bench)) {
      System.out.printf(
          "Skipped %s: %s has no pyarrow; set -Dbench.python%n", comparison.name(), bench.python);
      return false;
    }
    if (peer.direction().equals("decode")) {
      Pyarrow.writeLogs(bench, peer.codec());
    }
    return true;
  }

  /** A case that fails does not cost the others their run. */
  private void compare(Comparison comparison) throws InterruptedException {
    try {
      Comparison.Outcome outcome = comparison.measure(bench);
      report.add(comparison, outcome);
      System.out.printf(Locale.ROOT, "%-26s %6.2fx%n", comparison.name(), outcome.ratio());
    } catch (IOException | IllegalStateException e) {
      failures.add(comparison.name() + ": " + e.getMessage());
      System.out.printf("%-26s failed: %s%n", comparison.name(), e.getMessage());
    }
  }
}
