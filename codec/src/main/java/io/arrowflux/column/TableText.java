package io.arrowflux.column;

import io.arrowflux.compute.CellText;
import io.arrowflux.layout.Layout;
import io.arrowflux.value.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A batch as an aligned table for people. */
final class TableText {
  private static final int MOST_COLUMNS = 24;

  /** What terminals show twice as wide: East Asian scripts and emoji. */
  private static final Pattern WIDE =
      Pattern.compile(
          "[\\u1100-\\u115f\\u2e80-\\ua4cf\\uac00-\\ud7a3\\uf900-\\ufaff\\uff00-\\uff60\\x{1f300}-\\x{1faff}\\x{20000}-\\x{3fffd}]");

  private static final Pattern COMBINING = Pattern.compile("[\\p{Mn}\\p{Me}]");

  private TableText() {}

  static String of(RecordBatch batch, int maxRows) {
    int rows = Math.min(maxRows, batch.rowCount());
    int allColumns = batch.schema().fields().size();
    int columns = Math.min(MOST_COLUMNS, allColumns);
    List<List<String>> cells =
        IntStream.range(0, columns).mapToObj(i -> cells(batch, i, rows)).toList();
    var table = new StringBuilder();
    for (int line = 0; columns > 0 && line < cells.get(0).size(); line++) {
      int at = line;
      table
          .append(
              cells.stream()
                  .map(column -> column.get(at))
                  .collect(Collectors.joining("  "))
                  .stripTrailing())
          .append('\n');
    }
    if (rows < batch.rowCount()) {
      table.append("... ").append(batch.rowCount() - rows).append(" more rows\n");
    }
    if (columns < allColumns) {
      table.append("... ").append(allColumns - columns).append(" more columns\n");
    }
    return table.toString();
  }

  /** A column's name, a rule and its values, all of one width. */
  private static List<String> cells(RecordBatch batch, int position, int rows) {
    Layout column = batch.layout(position);
    List<String> cells = new ArrayList<>();
    cells.add(CellText.of(batch.schema().field(position).name()));
    IntStream.range(0, rows).forEach(row -> cells.add(CellText.of(column, row)));
    int width = cells.stream().mapToInt(TableText::width).max().orElseThrow();
    cells.add(1, "-".repeat(width));
    boolean number = Kind.of(column.type) == Kind.NUMBER;
    cells.replaceAll(
        cell -> {
          String padding = " ".repeat(width - width(cell));
          return number ? padding + cell : cell + padding;
        });
    return cells;
  }

  private static int width(String cell) {
    String spacing = COMBINING.matcher(cell).replaceAll("");
    return spacing.codePointCount(0, spacing.length())
        + (int) WIDE.matcher(spacing).results().count();
  }
}
