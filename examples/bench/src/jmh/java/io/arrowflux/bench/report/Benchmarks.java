package io.arrowflux.bench.report;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs the benchmarks from the project's root, and writes the results to {@code target/bench}. */
public final class Benchmarks {
  private final Bench bench;
  private final Report report;
  private final List<String> failures = new ArrayList<>();

  private Benchmarks(Bench bench) throws IOException {
    this.bench = bench;
    report = new Report(bench.folder);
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
    }
    System.out.println(report.table());
    if (Boolean.getBoolean("bench.publish")) {
      report.publishIn(Path.of("docs"));
    }
    if (!failures.isEmpty()) {
      throw new IllegalStateException(String.join("\n", failures));
    }
  }

  private List<Comparison> chosen() throws IOException, InterruptedException {
    String only = System.getProperty("bench.only");
    List<Comparison> cases = new ArrayList<>();
    for (Comparison each :
        Stream.of(only.split(","))
            .map(String::strip)
            .flatMap(key -> matching(key).stream())
            .distinct()
            .toList()) {
      Optional<String> lack = each.peer().prepare(bench);
      lack.ifPresentOrElse(
          what -> System.out.printf("Skipped %s: %s%n", each.name(), what), () -> cases.add(each));
    }
    if (cases.isEmpty()) {
      throw new IllegalArgumentException("no case that can run here matches " + only);
    }
    return cases;
  }

  /** The case of that name, or else those in whose names the regular expression is found. */
  private static List<Comparison> matching(String key) {
    Predicate<String> wanted =
        Cases.ALL.stream().anyMatch(each -> each.name().equals(key))
            ? key::equals
            : Pattern.compile(key).asPredicate();
    List<Comparison> found = Cases.ALL.stream().filter(each -> wanted.test(each.name())).toList();
    if (found.isEmpty()) {
      throw new IllegalArgumentException("no case matches " + key);
    }
    return found;
  }

  /** A case that fails does not cost the others their run. */
  private void compare(Comparison comparison) throws InterruptedException {
    try {
      for (Map.Entry<String, Comparison.Outcome> row : comparison.measure(bench).entrySet()) {
        report.add(row.getKey(), comparison.peerName(), row.getValue());
        System.out.printf(Locale.ROOT, "%-32s %6.2fx%n", row.getKey(), row.getValue().ratio());
      }
    } catch (IOException | IllegalStateException e) {
      failures.add(comparison.name() + ": " + e.getMessage());
      System.out.printf("%-32s failed: %s%n", comparison.name(), e.getMessage());
    }
  }
}
