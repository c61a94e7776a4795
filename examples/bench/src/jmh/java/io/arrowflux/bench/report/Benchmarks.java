package io.arrowflux.bench.report;

import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Runs the benchmarks from the project's root, and writes the results to {@code target/bench}. */
public final class Benchmarks {
  private static final Path OUTPUT = Path.of("target", "bench").toAbsolutePath();
  private static final Set<String> WITH_ALLOCATION = Set.of("ticks-decode", "wide-decode");

  /** The sides take turns, so that a slow spell of the machine hits both. */
  private static final int ROUNDS = 2;

  private final Jmh jmh = new Jmh(OUTPUT);
  private final Pattern only = Pattern.compile(System.getProperty("bench.only"));

  private Benchmarks() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Path generated = Files.createDirectories(OUTPUT.resolve("workloads"));
    String given = System.getProperty("bench.workloads");
    if (given.isEmpty()) {
      new Workloads(generated).writeStandard();
    }
    Files.deleteIfExists(OUTPUT.resolve("jmh.log"));
    new Benchmarks()
        .report(
            new Cases(given.isEmpty() ? generated : Path.of(given).toAbsolutePath()), generated);
  }

  private void report(Cases cases, Path generated) throws IOException, InterruptedException {
    var tables = new Tables(jmh);
    List<Comparison> headline = run(cases.headline(), ROUNDS);
    tables.throughput(headline);
    tables.throughput(run(cases.further(), 1));
    tables.allocation(
        headline.stream().filter(each -> WITH_ALLOCATION.contains(each.name())).toList());
    tables.scaling(run(Cases.scaling(generated), ROUNDS));
    tables.latency(run(List.of(cases.latency()), 1));
    System.out.println(tables);

    Map<String, Double> ratios = new LinkedHashMap<>();
    headline.forEach(each -> ratios.put(each.name(), Math.floor(100 * each.ratio(jmh)) / 100));
    new JsonMapper()
        .writerWithDefaultPrettyPrinter()
        .writeValue(OUTPUT.resolve("ratios.json").toFile(), ratios);
    Files.writeString(OUTPUT.resolve("ratios.svg"), Chart.of(ratios));
    Files.writeString(OUTPUT.resolve("tables.md"), tables.toString());
  }

  private List<Comparison> run(List<Comparison> cases, int rounds)
      throws IOException, InterruptedException {
    List<Comparison> chosen =
        cases.stream().filter(each -> only.matcher(each.name()).find()).toList();
    for (Comparison each : chosen) {
      for (int round = 1; round <= rounds; round++) {
        jmh.run(each.ours(), round);
        jmh.run(each.peer(), round);
      }
    }
    return chosen;
  }
}
