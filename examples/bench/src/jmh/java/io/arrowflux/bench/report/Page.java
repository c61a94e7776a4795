package io.arrowflux.bench.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Markdown with tables of ratios, whose rows can be replaced one by one. */
final class Page {
  private static final Pattern ROW = Pattern.compile("\\| (\\S+) \\| \\*\\*([0-9.]+)x\\*\\* \\|.*");

  private final List<String> lines;

  Page(String markdown) {
    lines = new ArrayList<>(markdown.lines().toList());
  }

  /** Each row's case and ratio, from the top. */
  Map<String, Double> ratios() {
    Map<String, Double> ratios = new LinkedHashMap<>();
    lines.stream()
        .map(ROW::matcher)
        .filter(Matcher::matches)
        .forEach(row -> ratios.put(row.group(1), Double.valueOf(row.group(2))));
    return ratios;
  }

  /** Replaces the row of that name. A new one goes below the last row. */
  void put(String name, String row) {
    int present = lineOf(name);
    if (present >= 0) {
      lines.set(present, row);
      return;
    }
    int last =
        ratios().keySet().stream().mapToInt(this::lineOf).max().orElse(lines.indexOf(Report.RULE));
    lines.add(last + 1, row);
  }

  @Override
  public String toString() {
    return String.join("\n", lines) + "\n";
  }

  private int lineOf(String name) {
    for (int i = 0; i < lines.size(); i++) {
      Matcher row = ROW.matcher(lines.get(i));
      if (row.matches() && row.group(1).equals(name)) {
        return i;
      }
    }
    return -1;
  }
}
