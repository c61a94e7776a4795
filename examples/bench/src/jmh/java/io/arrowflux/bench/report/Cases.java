package io.arrowflux.bench.report;

import static io.arrowflux.bench.report.Jmh.CODEC;
import static io.arrowflux.bench.report.Workloads.BULK;
import static io.arrowflux.bench.report.Workloads.EMBEDDINGS;
import static io.arrowflux.bench.report.Workloads.LOGS;
import static io.arrowflux.bench.report.Workloads.LOGS_FILE;
import static io.arrowflux.bench.report.Workloads.ORDERS;
import static io.arrowflux.bench.report.Workloads.TABLE;
import static io.arrowflux.bench.report.Workloads.TABLE_IN_PIECES;
import static io.arrowflux.bench.report.Workloads.TICKS;
import static io.arrowflux.bench.report.Workloads.WIDE;

import java.util.List;

/** Says what is compared with what. */
final class Cases {
  private static final String READER = "ArrowStreamReader";
  private static final String FILE_READER = "ArrowFileReader";

  /** We align to 64 bytes and Arrow Java to 8, which shows in a batch of 16 rows. */
  private static final double PADDING_SLACK = 0.35;

  private static final double COMPRESSION_SLACK = 0.1;

  /** The work that most users have. */
  static final List<Comparison> ORDINARY =
      List.of(
          inCodec("table-filter", "Filter", "ours", "peer", TABLE, "`copyFromSafe`"),
          inCodec(
              "table-rebatch",
              "Rebatch",
              "ours",
              "peer",
              TABLE_IN_PIECES,
              "VectorSchemaRootAppender"),
          inCodec(
              "records-to-batches",
              "Records",
              "oursToBatches",
              "peerToBatches",
              ORDERS,
              "a loop of `setSafe`"),
          inCodec(
              "batches-to-records",
              "Records",
              "oursFromBatches",
              "peerFromBatches",
              ORDERS,
              "a loop of `get`"),
          decode("table-decode", "ours", TABLE),
          decode("table-decode-reusing", "oursReusing", TABLE),
          decode("table-decode-two-columns", "oursTwoColumns", TABLE),
          inCodec(
              "embeddings-to-arrays",
              "Embeddings",
              "ours",
              "peer",
              EMBEDDINGS,
              "`nioBuffer` into a `float[]`"),
          inCodec("jdbc-query", "Jdbc", "ours", "peer", "", "arrow-jdbc"),
          inCodec("logs-read-file", "File", "ours", "peer", LOGS_FILE, FILE_READER),
          inCodec("logs-read-mapped", "File", "oursMapped", "peer", LOGS_FILE, FILE_READER),
          decompress("lz4"),
          compress("lz4"),
          decompress("zstd"),
          compress("zstd"));

  /** Small, wide and very large batches, and the network. */
  static final List<Comparison> SPECIAL =
      List.of(
          decode("ticks-decode", "ours", TICKS),
          encode("ticks-encode", TICKS),
          decode("wide-decode", "ours", WIDE),
          decode("wide-decode-zero-copy", "oursZeroCopy", WIDE),
          inCodec("wide-every-value", "EveryValue", "ours", "peer", WIDE, READER),
          encode("wide-encode", WIDE),
          decode("bulk-decode", "ours", BULK),
          decode("bulk-decode-zero-copy", "oursZeroCopy", BULK),
          inCodec(
              "bulk-decode-strict",
              "Decode",
              "oursStrict",
              "peerStrict",
              BULK,
              READER + " and `validateFull`"),
          inCodec("bulk-every-value", "EveryValue", "ours", "peer", BULK, READER),
          encode("bulk-encode", BULK),
          download("tcp-ticks", "tcp", TICKS),
          download("flight-ticks", "flight", TICKS),
          download("tcp-bulk", "tcp", BULK),
          download("flight-bulk", "flight", BULK));

  private Cases() {}

  private static Comparison inCodec(
      String name, String job, String ours, String peer, String workload, String peerName) {
    return new Comparison(
        name,
        Jmh.ours(CODEC, job + "Benchmark." + ours, workload),
        peerName,
        Jmh.peer(CODEC, job + "Benchmark." + peer, workload));
  }

  private static Comparison decode(String name, String method, String workload) {
    return inCodec(name, "Decode", method, "peer", workload, READER);
  }

  private static Comparison encode(String name, String workload) {
    return new Comparison(
        name,
        Jmh.ours(CODEC, "EncodeBenchmark.ours", workload),
        "ArrowStreamWriter",
        Jmh.peer(CODEC, "EncodeBenchmark.peer", workload),
        PADDING_SLACK);
  }

  private static Comparison decompress(String codec) {
    return new Comparison(
        "logs-" + codec + "-decode",
        Jmh.ours(CODEC, "DecodeBenchmark.ours", Pyarrow.logs(codec)),
        "pyarrow",
        new Pyarrow("decode", codec));
  }

  private static Comparison compress(String codec) {
    return new Comparison(
        "logs-" + codec + "-encode",
        Jmh.ours(CODEC, "CompressBenchmark." + codec, LOGS),
        "pyarrow",
        new Pyarrow("encode", codec),
        COMPRESSION_SLACK);
  }

  private static Comparison download(String name, String protocol, String workload) {
    return new Comparison(
        name,
        Jmh.ours("transport", "DownloadBenchmark." + protocol, workload),
        "Arrow Flight's DoGet",
        Jmh.peer("examples/bench", "FlightBenchmark.download", workload));
  }
}
