package io.arrowflux.bench.report;

import com.fasterxml.jackson.databind.json.JsonMapper;
import io.arrowflux.bench.report.Comparison.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Each case's median run, as JSON, Markdown and a chart. */
final class Report {
  private static final String HEADER =
      """
      | Case | Ratio | Each run | arrowflux, ms | Peer, ms | Peer |
      |---|--:|--:|--:|--:|---|
      """;

  private final Map<Comparison, List<Outcome>> runs = new LinkedHashMap<>();

  void add(Comparison comparison, Outcome outcome) {
    runs.computeIfAbsent(comparison, first -> new ArrayList<>()).add(outcome);
  }

  void writeTo(Path folder) throws IOException {
    Map<String, Double> ratios = new LinkedHashMap<>();
    runs.keySet().forEach(each -> ratios.put(each.name(), median(each).ratio()));
    new JsonMapper()
        .writerWithDefaultPrettyPrinter()
        .writeValue(folder.resolve("ratios.json").toFile(), ratios);
    Files.writeString(folder.resolve("ratios.svg"), Chart.of(ratios));
    Files.writeString(folder.resolve("tables.md"), tables());
  }

  String tables() {
    return table(Cases.ORDINARY) + table(Cases.SPECIAL);
  }

  private String table(List<Comparison> cases) {
    String rows =
        cases.stream().filter(runs::containsKey).map(this::row).collect(Collectors.joining());
    return rows.isEmpty() ? "" : "\n" + HEADER + rows;
  }

  private String row(Comparison comparison) {
    Outcome median = median(comparison);
    return String.format(
        Locale.ROOT,
        "| %s | **%.2fx** | %s | %.2f | %.2f | %s |\n",
        comparison.name(),
        median.ratio(),
        runs.get(comparison).stream()
            .map(run -> String.format(Locale.ROOT, "%.2f", run.ratio()))
            .collect(Collectors.joining(", ")),
        median.ourMillis(),
        median.peerMillis(),
        comparison.peerName());
  }

  private Outcome median(Comparison comparison) {
    return Outcome.median(runs.get(comparison));
  }
}
