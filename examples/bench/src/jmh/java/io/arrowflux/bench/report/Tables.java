package io.arrowflux.bench.report;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ipc.EncodeOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Writes results as Markdown. */
final class Tables {
  private final Jmh jmh;
  private final StringBuilder text = new StringBuilder();

  Tables(Jmh jmh) {
    this.jmh = jmh;
  }

  void throughput(List<Comparison> cases) {
    header("case", "ours", "peer", "its figure", "ratio");
    for (Comparison each : cases) {
      Extent extent = Extent.of(each.ours().workload());
      row(
          each.name(),
          extent.per(jmh.seconds(each.ours())),
          each.peerName(),
          extent.per(jmh.seconds(each.peer())),
          format("%.2fx", each.ratio(jmh)));
    }
  }

  void allocation(List<Comparison> cases) {
    header("heap per batch", "message", "ours", "beyond the message", "Arrow Java", "share");
    for (Comparison each : cases) {
      Extent extent = Extent.of(each.ours().workload());
      double message = (double) extent.bytes / extent.batches;
      double ours = jmh.allocatedBytes(each.ours()) / extent.batches;
      double peer = jmh.allocatedBytes(each.peer()) / extent.batches;
      double beyond = Math.max(0, ours - message);
      row(
          each.name(),
          bytes(message),
          bytes(ours),
          bytes(beyond),
          bytes(peer),
          format("%.2f", beyond / peer));
    }
  }

  void scaling(List<Comparison> cases) {
    header("change", "cost per byte");
    for (Comparison each : cases) {
      double growth =
          (double) Extent.of(each.ours().workload()).bytes
              / Extent.of(each.peer().workload()).bytes;
      row(each.name(), format("%.2fx", 1 / (each.ratio(jmh) * growth)));
    }
  }

  void latency(List<Comparison> cases) {
    header("round trip", "median", "99th percentile");
    for (Comparison each : cases) {
      row("arrowflux", micros(each.ours(), "50.0"), micros(each.ours(), "99.0"));
      row(each.peerName(), micros(each.peer(), "50.0"), micros(each.peer(), "99.0"));
    }
  }

  @Override
  public String toString() {
    return text.toString();
  }

  private void header(String... titles) {
    text.append('\n');
    row(titles);
    text.append("|---".repeat(titles.length)).append("|\n");
  }

  private void row(String... cells) {
    text.append("| ").append(String.join(" | ", cells)).append(" |\n");
  }

  private String micros(Run run, String percentile) {
    return format("%.0f us", jmh.percentileMicros(run, percentile));
  }

  private static String bytes(double count) {
    return format("%,.0f B", count);
  }

  private static String format(String pattern, double number) {
    return String.format(Locale.ROOT, pattern, number);
  }

  /** A workload's batches, and their uncompressed bytes with their metadata. */
  private record Extent(int batches, long bytes) {
    private static final long LARGE_BATCH_BYTES = 1 << 20;

    static Extent of(Path workload) {
      long batches = ArrowFlux.read(workload).count().block();
      long bytes =
          ArrowFlux.encode(ArrowFlux.read(workload), EncodeOptions.defaults().withAlignment(8))
              .reduce(0L, (sum, chunk) -> sum + chunk.remaining())
              .block();
      return new Extent((int) batches, bytes);
    }

    String per(double seconds) {
      return bytes / batches >= LARGE_BATCH_BYTES
          ? format("%.2f GB/s", bytes / seconds / 1e9)
          : format("%,.1fk batches/s", batches / seconds / 1e3);
    }
  }
}
