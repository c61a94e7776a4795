package io.arrowflux.bench.report;

import static io.arrowflux.bench.report.Workloads.BULK;
import static io.arrowflux.bench.report.Workloads.EMBEDDINGS;
import static io.arrowflux.bench.report.Workloads.LOGS;
import static io.arrowflux.bench.report.Workloads.LOGS_FILE;
import static io.arrowflux.bench.report.Workloads.ORDERS;
import static io.arrowflux.bench.report.Workloads.TABLE;
import static io.arrowflux.bench.report.Workloads.TABLE_FILE;
import static io.arrowflux.bench.report.Workloads.TABLE_IN_PIECES;
import static io.arrowflux.bench.report.Workloads.TICKS;
import static io.arrowflux.bench.report.Workloads.TRADES;
import static io.arrowflux.bench.report.Workloads.WIDE;

import java.util.List;
import java.util.stream.Stream;

/** Says what is compared with what. */
final class Cases {
  private static final String READER = "ArrowStreamReader";
  private static final String FILE_READER = "ArrowFileReader";

  /** We align to 64 bytes and Arrow Java to 8, which shows in a batch of 16 rows. */
  private static final double PADDING_SLACK = 0.35;

  private static final double COMPRESSION_SLACK = 0.1;

  /** Each writer has its own rule for giving up on a dictionary. */
  private static final double PARQUET_SLACK = 0.3;

  /** The work that most users have. */
  private static final List<Comparison> ORDINARY =
      List.of(
          inJava("table-filter", "Filter", "ours", "peer", TABLE, "`copyFromSafe`"),
          inJava(
              "table-rebatch",
              "Rebatch",
              "ours",
              "peer",
              TABLE_IN_PIECES,
              "VectorSchemaRootAppender"),
          inJava(
              "records-to-batches",
              "Records",
              "oursToBatches",
              "peerToBatches",
              ORDERS,
              "a loop of `setSafe`"),
          inJava(
              "batches-to-records",
              "Records",
              "oursFromBatches",
              "peerFromBatches",
              ORDERS,
              "a loop of `get`"),
          inJava("table-every-value", "EveryValue", "ours", "peer", TABLE, READER),
          inJava(
              "table-file-every-value",
              "EveryValue",
              "oursFile",
              "peerFile",
              TABLE_FILE,
              FILE_READER),
          inJava(
              "table-mapped-every-value",
              "EveryValue",
              "oursMapped",
              "peerFile",
              TABLE_FILE,
              FILE_READER),
          decode("table-decode", "ours", TABLE),
          decode("table-decode-reusing", "oursReusing", TABLE),
          decode("table-decode-two-columns", "oursTwoColumns", TABLE),
          inJava(
              "embeddings-to-arrays",
              "Embeddings",
              "ours",
              "peer",
              EMBEDDINGS,
              "`nioBuffer` into a `float[]`"),
          inJava("jdbc-query", "Jdbc", "ours", "peer", "", "arrow-jdbc"),
          inJava(
              "postgresql-load",
              "Postgresql",
              "oursLoad",
              "peerLoad",
              TRADES,
              "binary `COPY` from a bare loop"),
          inJava(
              "postgresql-query",
              "Postgresql",
              "oursQuery",
              "peerQuery",
              TRADES,
              "binary `COPY` to nowhere, unparsed"),
          inJava("logs-read-file", "File", "ours", "peer", LOGS_FILE, FILE_READER),
          inJava("logs-read-mapped", "File", "oursMapped", "peer", LOGS_FILE, FILE_READER),
          decompress("lz4"),
          compress("lz4"),
          decompress("zstd"),
          compress("zstd"));

  /** Loops over values, and the work on batches that are in memory. */
  private static final List<Comparison> KERNELS =
      List.of(
          inJava("trades-getters", "Getters", "ours", "peer", TRADES, "a loop of `get`"),
          inJava(
              "orders-appends",
              "Records",
              "oursAppends",
              "peerToBatches",
              ORDERS,
              "a loop of `setSafe`"),
          kernel("trades-sort-number", "sortNumber", TRADES, "pyarrow's `sort_by`"),
          kernel("trades-sort-text", "sortText", TRADES, "pyarrow's `sort_by`"),
          new Comparison(
              "trades-partition",
              Jmh.ours("KernelBenchmark.partition", TRADES),
              "Polars' `partition_by`",
              new Python("polars", "partition", TRADES)),
          kernel("trades-to-dictionary", "toDictionary", TRADES, "pyarrow's `dictionary_encode`"),
          kernel("logs-views-to-text", "viewsToText", LOGS, "pyarrow's `cast`"),
          kernel("trades-to-double", "toDouble", TRADES, "pyarrow's `cast`"),
          kernel("trades-where", "where", TRADES, "pyarrow's `filter`"),
          kernel("trades-group", "group", TRADES, "pyarrow's `group_by`"));

  private static final List<Comparison> FORMATS =
      List.of(
          format("trades-csv-read", "readCsv", "trades.csv", "pyarrow's `read_csv`", 0),
          format("trades-ndjson-read", "readJson", "trades.ndjson", "pyarrow's `read_json`", 0),
          format(
              "trades-parquet-read", "readParquet", "trades.parquet", "pyarrow's `read_table`", 0),
          format(
              "trades-parquet-write",
              "writeParquet",
              TRADES,
              "pyarrow's `write_table`",
              PARQUET_SLACK));

  /** Small, wide and very large batches, and the network. */
  private static final List<Comparison> SPECIAL =
      List.of(
          decode("ticks-decode", "ours", TICKS),
          inJava("ticks-every-value", "EveryValue", "ours", "peer", TICKS, READER),
          encode("ticks-encode", TICKS),
          decode("wide-decode", "ours", WIDE),
          decode("wide-decode-zero-copy", "oursZeroCopy", WIDE),
          inJava("wide-every-value", "EveryValue", "ours", "peer", WIDE, READER),
          encode("wide-encode", WIDE),
          decode("bulk-decode", "ours", BULK),
          decode("bulk-decode-zero-copy", "oursZeroCopy", BULK),
          inJava(
              "bulk-decode-strict",
              "Decode",
              "oursStrict",
              "peerStrict",
              BULK,
              READER + " and `validateFull`"),
          inJava("bulk-every-value", "EveryValue", "ours", "peer", BULK, READER),
          encode("bulk-encode", BULK),
          download("tcp-ticks", "tcp", TICKS),
          download("flight-ticks", "flight", TICKS),
          download("tcp-bulk", "tcp", BULK),
          download("flight-bulk", "flight", BULK),
          resuming("tcp-ticks-resuming", TICKS),
          resuming("tcp-bulk-resuming", BULK));

  private static final List<Comparison> LATENCIES =
      List.of(
          latency("tcp-latency-idle", "tcp", "Idle"),
              latency("flight-latency-idle", "flight", "Idle"),
          latency("tcp-latency-beside-bulk", "tcp", "BesideBulk"),
              latency("flight-latency-beside-bulk", "flight", "BesideBulk"));

  /** In the order of the tables. */
  static final List<Comparison> ALL =
      Stream.of(ORDINARY, KERNELS, FORMATS, SPECIAL, LATENCIES).flatMap(List::stream).toList();

  private Cases() {}

  /** A method of KernelBenchmark, beside pyarrow's job of the same name. */
  private static Comparison kernel(String name, String job, String workload, String peerName) {
    return new Comparison(
        name,
        Jmh.ours("KernelBenchmark." + job, workload),
        peerName,
        Python.pyarrow(job, workload));
  }

  private static Comparison format(
      String name, String job, String workload, String peerName, double slack) {
    return new Comparison(
        name,
        Jmh.ours("FormatBenchmark." + job, workload),
        peerName,
        Python.pyarrow(job, workload),
        slack);
  }

  private static Comparison resuming(String name, String workload) {
    return new Comparison(
        name,
        Jmh.ours(Jmh.DOWNLOAD + "resuming", workload),
        "our own plain download",
        Jmh.ours(Jmh.DOWNLOAD + "tcp", workload));
  }

  private static Comparison inJava(
      String name, String job, String ours, String peer, String workload, String peerName) {
    return new Comparison(
        name,
        Jmh.ours(job + "Benchmark." + ours, workload),
        peerName,
        Jmh.peer(job + "Benchmark." + peer, workload));
  }

  private static Comparison decode(String name, String method, String workload) {
    return inJava(name, "Decode", method, "peer", workload, READER);
  }

  private static Comparison encode(String name, String workload) {
    return new Comparison(
        name,
        Jmh.ours("EncodeBenchmark.ours", workload),
        "ArrowStreamWriter",
        Jmh.peer("EncodeBenchmark.peer", workload),
        PADDING_SLACK);
  }

  private static Comparison decompress(String codec) {
    return new Comparison(
        "logs-" + codec + "-decode",
        Jmh.ours("DecodeBenchmark.ours", Python.compressedLogs(codec)),
        "pyarrow",
        Python.pyarrow("decode", Python.compressedLogs(codec)));
  }

  private static Comparison compress(String codec) {
    return new Comparison(
        "logs-" + codec + "-encode",
        Jmh.ours("CompressBenchmark." + codec, LOGS),
        "pyarrow",
        Python.pyarrow("encode-" + codec, LOGS),
        COMPRESSION_SLACK);
  }

  private static Comparison download(String name, String protocol, String workload) {
    return new Comparison(
        name,
        Jmh.ours(Jmh.DOWNLOAD + protocol, workload),
        "Arrow Flight's DoGet",
        Jmh.peer(Jmh.ARROW_FLIGHT, workload));
  }

  private static Comparison latency(String name, String protocol, String load) {
    return new Comparison(
        name,
        Jmh.ours(Jmh.LATENCY + protocol + load, BULK),
        "Arrow Flight's DoExchange",
        Jmh.peer(Jmh.ARROW_FLIGHT_LATENCY + "exchange" + load, BULK));
  }
}
