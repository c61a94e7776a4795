package io.arrowflux.bench.report;

import java.util.Locale;
import java.util.Map;

/** Draws ratios as bars on a logarithmic axis, from the line where both sides tie. */
final class Chart {
  private static final int WIDTH = 760;
  private static final int ROW_HEIGHT = 26;
  private static final int TOP = 44;
  private static final int TIE_X = 330;
  private static final int DOUBLING_WIDTH = 56;

  private final StringBuilder svg = new StringBuilder();

  private Chart() {}

  static String of(Map<String, Double> ratios) {
    var chart = new Chart();
    int bottom = TOP + ratios.size() * ROW_HEIGHT;
    chart.add(
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='13'>",
        WIDTH, bottom + 30);
    chart.add("<rect width='100%%' height='100%%' fill='white'/>");
    chart.add(
        "<text x='12' y='24' font-weight='bold'>Throughput of arrowflux over its peer's</text>");
    for (double ratio = 0.125; ratio <= 64; ratio *= 2) {
      chart.gridLine(ratio, bottom);
    }
    int y = TOP;
    for (Map.Entry<String, Double> entry : ratios.entrySet()) {
      chart.bar(entry.getKey(), entry.getValue(), y);
      y += ROW_HEIGHT;
    }
    chart.add("</svg>");
    return chart.svg.toString();
  }

  private void gridLine(double ratio, int bottom) {
    add(
        "<path d='M%d %dV%d' stroke='%s'/>",
        x(ratio), TOP - 4, bottom, ratio == 1 ? "#333" : "#ddd");
    add(
        "<text x='%d' y='%d' text-anchor='middle' fill='#555'>%sx</text>",
        x(ratio), bottom + 18, ratio < 1 ? ratio + "" : (int) ratio + "");
  }

  private void bar(String name, double ratio, int y) {
    add("<text x='12' y='%d'>%s</text>", y + 14, name);
    add(
        "<rect x='%d' y='%d' width='%d' height='18' fill='%s'/>",
        Math.min(TIE_X, x(ratio)),
        y,
        Math.abs(x(ratio) - TIE_X),
        ratio < 1 ? "#c0582b" : "#2b6cb0");
    add("<text x='%d' y='%d'>%.2fx</text>", Math.max(TIE_X, x(ratio)) + 6, y + 14, ratio);
  }

  private static int x(double ratio) {
    return TIE_X + (int) Math.round(DOUBLING_WIDTH * Math.log(ratio) / Math.log(2));
  }

  @SuppressWarnings("AnnotateFormatMethod") // the annotation is not a dependency
  private void add(String pattern, Object... values) {
    svg.append(String.format(Locale.ROOT, pattern, values)).append('\n');
  }
}
