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

/**
 * Each case's median run, as JSON, Markdown and a chart. Cases that did not run keep their rows.
 */
final class Report {
  static final String RULE = "|---|--:|--:|--:|--:|---|";
  private static final String HEADER =
      "| Case | Ratio | Each run | arrowflux, ms | Peer, ms | Peer |\n" + RULE;

  private final Map<Comparison, List<Outcome>> runs = new LinkedHashMap<>();
  private final Path folder;
  private final Page table;

  Report(Path folder) throws IOException {
    this.folder = folder;
    Path earlier = folder.resolve("tables.md");
    table = new Page(Files.exists(earlier) ? Files.readString(earlier) : HEADER);
  }

  /** Writes the files at once, so that a run that is stopped keeps what it has measured. */
  void add(Comparison comparison, Outcome outcome) throws IOException {
    runs.computeIfAbsent(comparison, first -> new ArrayList<>()).add(outcome);
    table.put(comparison.name(), row(comparison));
    new JsonMapper()
        .writerWithDefaultPrettyPrinter()
        .writeValue(folder.resolve("ratios.json").toFile(), table.ratios());
    Files.writeString(folder.resolve("ratios.svg"), Chart.of(table.ratios()));
    Files.writeString(folder.resolve("tables.md"), table());
  }

  /** Puts the rows of the cases that ran into the manual, and draws its chart again. */
  void publishIn(Path docs) throws IOException {
    Path file = docs.resolve("performance.md");
    var page = new Page(Files.readString(file));
    runs.keySet().forEach(each -> page.put(each.name(), row(each)));
    Files.writeString(file, page.toString());
    Files.writeString(docs.resolve("ratios.svg"), Chart.of(page.ratios()));
  }

  String table() {
    return table.toString();
  }

  private String row(Comparison comparison) {
    Outcome median = median(comparison);
    return String.format(
        Locale.ROOT,
        "| %s | **%.2fx** | %s | %.2f | %.2f | %s |",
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
