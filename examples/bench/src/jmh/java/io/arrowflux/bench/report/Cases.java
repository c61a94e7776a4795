package io.arrowflux.bench.report;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/** Says which runs are compared with which. */
final class Cases {
  private static final String CODEC = "codec";
  private static final String TRANSPORT = "transport";
  private static final String FLIGHT = "examples/bench";
  private static final String READER = "ArrowStreamReader";
  private static final String WRITER = "ArrowStreamWriter";

  private final Path ticks;
  private final Path wide;
  private final Path bulk;
  private final Path lz4;
  private final Path zstd;

  Cases(Path workloads) {
    ticks = Workloads.file(workloads, "ticks");
    wide = Workloads.file(workloads, "wide");
    bulk = Workloads.file(workloads, "bulk");
    lz4 = Workloads.file(workloads, "bulk-lz4");
    zstd = Workloads.file(workloads, "bulk-zstd");
  }

  List<Comparison> headline() {
    return List.of(
        decode("ticks-decode", "ours", ticks),
        inCodec("ticks-encode", "EncodeBenchmark", WRITER, ticks),
        decode("wide-decode", "ours", wide),
        decode("wide-decode-zero-copy", "oursZeroCopy", wide),
        inCodec("wide-encode", "EncodeBenchmark", WRITER, wide),
        decode("bulk-decode", "ours", bulk),
        decode("bulk-decode-zero-copy", "oursZeroCopy", bulk),
        new Comparison(
            "bulk-decode-strict",
            Run.ours(CODEC, "DecodeBenchmark.oursStrict", bulk),
            READER + " and validateFull",
            Run.peer(CODEC, "DecodeBenchmark.peerStrict", bulk)),
        inCodec("bulk-encode", "EncodeBenchmark", WRITER, bulk),
        new Comparison(
            "lz4-decode",
            Run.ours(CODEC, "DecodeBenchmark.ours", lz4),
            "lz4-java's native block decoder",
            Run.peer(CODEC, "Lz4BlockBenchmark.peer", bulk)),
        decode("zstd-decode", "ours", zstd),
        download("tcp-ticks", ticks),
        download("tcp-bulk", bulk));
  }

  List<Comparison> further() {
    return List.of(
        inCodec("bulk-every-value", "EveryValueBenchmark", READER, bulk),
        inCodec("wide-every-value", "EveryValueBenchmark", READER, wide),
        records("records-to-batches", "ToBatches"),
        records("batches-to-records", "FromBatches"),
        rawNetty("tcp-ticks-to-raw", ticks),
        rawNetty("tcp-bulk-to-raw", bulk));
  }

  Comparison latency() {
    return new Comparison(
        "latency",
        Run.ours(TRANSPORT, "TcpBenchmark.roundTrip", ticks).with("-bm", "sample"),
        "Flight DoExchange",
        Run.peer(FLIGHT, "FlightBenchmark.roundTrip", ticks).with("-bm", "sample"));
  }

  /** Writes the workloads too. Each run's peer is our own run on the plain shape. */
  static List<Comparison> scaling(Path folder) {
    var workloads = new Workloads(folder);
    workloads.writeShaped("shape", 400, 8, 256);
    workloads.writeShaped("shape-batches", 4000, 8, 256);
    workloads.writeShaped("shape-columns", 400, 80, 256);
    workloads.writeShaped("shape-rows", 400, 8, 2560);
    Function<String, Run> on =
        name -> Run.ours(CODEC, "ScalingBenchmark.ours", Workloads.file(folder, name));
    Run plain = on.apply("shape");
    return List.of(
        new Comparison("scaling: ten times the batches", on.apply("shape-batches"), "", plain),
        new Comparison("scaling: ten times the columns", on.apply("shape-columns"), "", plain),
        new Comparison("scaling: ten times the body size", on.apply("shape-rows"), "", plain),
        new Comparison(
            "scaling: input in 1 KiB chunks", plain.with("-p", "chunkBytes=1024"), "", plain));
  }

  private static Comparison decode(String name, String method, Path workload) {
    return new Comparison(
        name,
        Run.ours(CODEC, "DecodeBenchmark." + method, workload),
        READER,
        Run.peer(CODEC, "DecodeBenchmark.peer", workload));
  }

  private static Comparison inCodec(String name, String benchmark, String peer, Path workload) {
    return new Comparison(
        name,
        Run.ours(CODEC, benchmark + ".ours", workload),
        peer,
        Run.peer(CODEC, benchmark + ".peer", workload));
  }

  private Comparison records(String name, String direction) {
    return new Comparison(
        name,
        Run.ours(CODEC, "RecordsBenchmark.ours" + direction, bulk),
        "a loop written for Arrow Java",
        Run.peer(CODEC, "RecordsBenchmark.peer" + direction, bulk));
  }

  private static Comparison download(String name, Path workload) {
    return new Comparison(
        name,
        Run.ours(TRANSPORT, "TcpBenchmark.download", workload),
        "Flight DoGet",
        Run.peer(FLIGHT, "FlightBenchmark.download", workload));
  }

  private static Comparison rawNetty(String name, Path workload) {
    return new Comparison(
        name,
        download(name, workload).ours(),
        "Reactor Netty, bytes only",
        Run.ours(TRANSPORT, "RawTcpBenchmark.download", workload));
  }
}
