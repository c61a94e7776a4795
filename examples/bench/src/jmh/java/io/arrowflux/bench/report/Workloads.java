package io.arrowflux.bench.report;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowStream;
import io.arrowflux.column.BatchBuilder;
import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.schema.TimeUnit;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import reactor.core.publisher.Flux;

/** Makes the seeded streams that the benchmarks read. */
final class Workloads {
  private static final Schema MARKET =
      Schema.of(
          Field.nullable("ts", new DataType.Timestamp(TimeUnit.MICROSECOND, "")),
          Field.nullable("qty", DataType.INT64),
          Field.nullable("bid", DataType.FLOAT64),
          Field.nullable("ask", DataType.FLOAT64),
          Field.nullable("sym", DataType.UTF8),
          Field.nullable("buy", DataType.BOOL));

  private final Path folder;
  private final SplittableRandom random = new SplittableRandom(1);
  private final List<String> symbols = Stream.generate(this::newSymbol).limit(200).toList();
  private long micros = 1_700_000_000_000_000L;
  private double price = 100;

  Workloads(Path folder) {
    this.folder = folder;
  }

  void writeStandard() {
    write("ticks", Compression.NONE, Stream.generate(() -> market(16)).limit(50_000).toList());
    write("wide", Compression.NONE, Stream.generate(this::wide).limit(500).toList());
    List<RecordBatch> bulk = Stream.generate(() -> market(65_536)).limit(64).toList();
    write("bulk", Compression.NONE, bulk);
    write("bulk-lz4", Compression.LZ4, bulk);
    write("bulk-zstd", Compression.ZSTD, bulk);
  }

  /** Market data, with its six columns repeated to the given width. */
  void writeShaped(String name, int batches, int width, int rows) {
    List<Field> fields = new ArrayList<>();
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      fields.addAll(MARKET.fields());
      columns.addAll(market(rows).columns());
    }
    write(
        name,
        Compression.NONE,
        Collections.nCopies(batches, RecordBatch.of(Schema.of(fields), columns)));
  }

  static Path file(Path folder, String name) {
    return folder.resolve(name + ".arrows");
  }

  private void write(String name, Compression compression, List<RecordBatch> batches) {
    ArrowFlux.write(
            file(folder, name),
            ArrowStream.of(batches.get(0).schema(), Flux.fromIterable(batches)),
            EncodeOptions.defaults().withAlignment(8).withCompression(compression))
        .block();
  }

  private RecordBatch market(int rows) {
    BatchBuilder batch = RecordBatch.builder(MARKET);
    for (int row = 0; row < rows; row++) {
      micros += random.nextInt(1, 1000);
      price += random.nextGaussian(0, 0.01);
      long cents = Math.round(price * 100);
      batch.addRow(
          micros,
          random.nextLong(1, 10_000),
          cents / 100.0,
          (cents + random.nextInt(1, 10)) / 100.0,
          symbols.get(random.nextInt(symbols.size())),
          random.nextBoolean());
    }
    return batch.build();
  }

  private RecordBatch wide() {
    List<Field> fields = new ArrayList<>();
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < 500; i++) {
      Column column =
          i % 2 == 0
              ? Column.of(DataType.INT64, random.longs(64, 0, 1_000_000).boxed().toArray())
              : Column.of(DataType.FLOAT64, random.doubles(64).boxed().toArray());
      fields.add(Field.nullable("c" + i, column.type()));
      columns.add(column);
    }
    return RecordBatch.of(Schema.of(fields), columns);
  }

  private String newSymbol() {
    return random
        .ints(random.nextInt(3, 6), 'A', 'Z' + 1)
        .mapToObj(Character::toString)
        .collect(Collectors.joining());
  }
}
