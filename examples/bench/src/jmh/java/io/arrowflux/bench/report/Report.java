package io.arrowflux.bench.report;

import com.fasterxml.jackson.databind.json.JsonMapper;
import io.arrowflux.bench.report.Comparison.Outcome;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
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
  static final String RULE = "|---|--:|--:|--:|--:|--:|--:|---|";
  private static final String HEADER =
      "| Case | Ratio | Each run | arrowflux, ms | Peer, ms | Heap per batch | Peer's heap | Peer |\n"
          + RULE;

  private record Row(String name, String peerName) {}

  private final Map<Row, List<Outcome>> runs = new LinkedHashMap<>();
  private final Path folder;
  private final Page table;

  Report(Path folder) throws IOException {
    this.folder = folder;
    Path earlier = folder.resolve("tables.md");
    table = new Page(Files.exists(earlier) ? Files.readString(earlier) : HEADER);
  }

  /** Writes the files at once, so that a run that is stopped keeps what it has measured. */
  void add(String name, String peerName, Outcome outcome) throws IOException {
    var row = new Row(name, peerName);
    runs.computeIfAbsent(row, first -> new ArrayList<>()).add(outcome);
    table.put(name, markdownOf(row));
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
    runs.keySet().forEach(each -> page.put(each.name(), markdownOf(each)));
    Files.writeString(file, page.toString());
    Files.writeString(docs.resolve("ratios.svg"), Chart.of(page.ratios()));
  }

  String table() {
    return table.toString();
  }

  private String markdownOf(Row row) {
    Outcome median = Outcome.median(runs.get(row));
    return String.format(
        Locale.ROOT,
        "| %s | **%.2fx** | %s | %s | %s | %s | %s | %s |",
        row.name(),
        median.ratio(),
        runs.get(row).stream()
            .map(run -> String.format(Locale.ROOT, "%.2f", run.ratio()))
            .collect(Collectors.joining(", ")),
        threeDigits(median.ourMillis()),
        threeDigits(median.peerMillis()),
        size(median.ourBytes()),
        size(median.peerBytes()),
        row.peerName());
  }

  private static String size(double bytes) {
    if (Double.isNaN(bytes)) {
      return "";
    }
    return bytes < 1e6 ? threeDigits(bytes / 1e3) + " KB" : threeDigits(bytes / 1e6) + " MB";
  }

  private static String threeDigits(double value) {
    return BigDecimal.valueOf(value).round(new MathContext(3)).toPlainString();
  }
}
