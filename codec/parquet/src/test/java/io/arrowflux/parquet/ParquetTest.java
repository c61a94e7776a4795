package io.arrowflux.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arrowflux.ArrowStream;
import io.arrowflux.Position;
import io.arrowflux.PositionedBatch;
import io.arrowflux.column.BatchBuilder;
import io.arrowflux.column.Column;
import io.arrowflux.column.DictionaryColumn;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.jdbc.ArrowJdbc;
import io.arrowflux.memory.Bytes;
import io.arrowflux.recording.Recording;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.schema.TimeUnit;
import io.arrowflux.testing.Plain;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Seeded;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.apache.parquet.format.PageHeader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class ParquetTest {
  private static final Schema TRADES =
      Schema.of(
          Field.required("id", DataType.INT64),
          Field.nullable("sym", DataType.UTF8),
          Field.nullable("sizes", DataType.listOf(DataType.FLOAT64)));

  @TempDir Path folder;

  @Seeded
  void whatIsWrittenComesBackWithItsSchema(long seed) {
    Sample sample = Conversions.sample(seed);
    Parquet parquet = Conversions.options(Sample.random(seed));
    ByteRanges file = ByteRanges.of(ByteBuffer.wrap(bytesOf(parquet, sample.stream())));

    assertThat(parquet.read(file, in -> Mono.just(in.schema())).blockLast())
        .isEqualTo(sample.schema());
    assertThat(Plain.rows(parquet.read(file).collectList().block())).isEqualTo(sample.rows());
  }

  /** A file that is damaged anywhere gives rows or our one error, within its limits. */
  @Seeded
  void damageIsOneTypedError(long seed) {
    Random random = Sample.random(seed);
    byte[] sound = ParquetTarget.seed(seed);
    for (int round = 0; round < Integer.getInteger("rounds", 20); round++) {
      byte[] file = sound.clone();
      for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
        file[random.nextInt(random.nextBoolean() ? file.length : 1 + file.length / 3)] =
            (byte) (random.nextBoolean() ? random.nextInt(8) : random.nextInt());
      }
      assertThatCode(() -> ParquetTarget.fuzzerTestOneInput(file)).doesNotThrowAnyException();
    }
  }

  @Test
  void duckDbReadsOursByItsStatisticsAndWeReadItsInBothVersions() throws SQLException {
    Path ours = folder.resolve("ours.parquet");
    Parquet.defaults().withRowGroupRows(100_000).write(ours, trades(250_000)).block();

    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duckDb.createStatement()) {
      assertThat(
              Plain.rows(
                  ArrowJdbc.query(
                          duckDb,
                          "select stats_min_value, stats_max_value, stats_null_count, encodings like '%RLE_DICTIONARY%', compression from parquet_metadata(?) where row_group_id = 1 and column_id < 2 order by column_id",
                          ours.toString())
                      .batches()
                      .blockLast()))
          .containsExactly(
              List.of("100000", "199999", 0L, false, "ZSTD"),
              List.of("S0", "S99", 10_000L, true, "ZSTD"));
      for (String version : List.of("V1", "V2")) {
        Path theirs = folder.resolve(version);
        statement.execute(
            "copy (from '%s') to '%s' (format parquet, parquet_version %s)"
                .formatted(ours, theirs, version));

        assertThat(rowsOf(Parquet.defaults().read(theirs)))
            .isEqualTo(rowsOf(trades(250_000).batches()));
      }
    }
  }

  @Test
  void randomSchemasSurviveARoundThroughDuckDb() throws SQLException {
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duckDb.createStatement()) {
      for (int seed = 0; seed < Integer.getInteger("seeds", 100); seed++) {
        Sample sample = Sample.of(seed, ParquetTest::duckDbKeeps);
        Path ours = folder.resolve("ours.parquet");
        Path theirs = folder.resolve("theirs.parquet");
        Conversions.options(Sample.random(seed)).write(ours, sample.stream()).block();
        statement.execute(
            "copy (from '%s') to '%s' (parquet_version V%d)".formatted(ours, theirs, 1 + seed % 2));

        assertThat(
                rowsOf(
                    Parquet.defaults().read(theirs, in -> in.conformTo(sample.schema()).batches())))
            .as("%d: %s", seed, sample.schema())
            .isEqualTo(sample.rows());
      }
    }
  }

  @Test
  void onlyTheWantedColumnsAreFetched() {
    byte[] bytes = bytesOf(Parquet.defaults(), trades(200_000));
    ByteRanges whole = ByteRanges.of(ByteBuffer.wrap(bytes));
    var fetched = new AtomicLong();
    var slow =
        new ByteRanges() {
          @Override
          public Mono<Long> size() {
            return whole.size();
          }

          @Override
          public Mono<ByteBuffer> read(long offset, int length) {
            fetched.addAndGet(length);
            return whole.read(offset, length).delayElement(Duration.ofMillis(1));
          }
        };

    assertThat(rowsOf(Parquet.defaults().withColumns("sym").read(slow)))
        .isEqualTo(rowsOf(trades(200_000).select("sym").batches()));
    assertThat(fetched.get()).isLessThan(bytes.length / 5);
  }

  @Test
  void anOrderedDictionaryKeepsItsOrderAndItsUnusedValues() {
    var type = new DataType.Dictionary(DataType.INT8, DataType.UTF8, true, 0);
    Column sizes = Column.of(type, "small", "medium", "large", "small").slice(2, 2);
    ArrowStream stream =
        ArrowStream.of(
            Schema.of(Field.nullable("size", type)),
            Flux.just(RecordBatch.of(Schema.of(Field.nullable("size", type)), sizes)));

    var read =
        (DictionaryColumn)
            Parquet.defaults()
                .read(ByteRanges.of(ByteBuffer.wrap(bytesOf(Parquet.defaults(), stream))))
                .blockLast()
                .column(0);

    assertThat(read.dictionary().asList()).containsExactly("small", "medium", "large");
  }

  @Test
  void whatCannotBeReadOrWrittenIsNamed() {
    byte[] sound = bytesOf(Parquet.defaults(), trades(10_000));
    byte[] encrypted = sound.clone();
    encrypted[sound.length - 1] = 'E';
    byte[] flipped = sound.clone();
    flipped[500] ^= 1;

    assertThatThrownBy(() -> read(Parquet.defaults(), encrypted))
        .hasMessageContaining("encryption");
    assertThatThrownBy(() -> read(Parquet.defaults(), flipped))
        .hasMessageContainingAll("checksum", "id");
    assertThatThrownBy(() -> read(Parquet.defaults(), Arrays.copyOf(sound, 5_000)))
        .hasMessageStartingWith("truncated");
    assertThatThrownBy(() -> read(Parquet.defaults(), new byte[0]))
        .hasMessageContaining("no Parquet file");
    assertThatThrownBy(() -> read(Parquet.defaults().withMaxBytes(10_000), sound))
        .hasMessageContaining("maxBytes");
    assertThatThrownBy(() -> read(Parquet.defaults().withMaxFooterBytes(100), sound))
        .hasMessageContaining("maxFooterBytes");
    Schema intervals =
        Schema.of(
            Field.nullable(
                "a", DataType.listOf(new DataType.Interval(DataType.Interval.Unit.DAY_TIME))));
    assertThatThrownBy(() -> Parquet.defaults().encode(ArrowStream.of(intervals, Flux.never())))
        .hasMessageContainingAll("cannot hold interval", "a.item");
  }

  @Test
  void aFailedWriteLeavesNoFile() {
    ArrowStream failing =
        trades(1_000)
            .transform(all -> all.concatWith(Mono.error(new IllegalStateException("broken"))));

    assertThatThrownBy(() -> Parquet.defaults().write(folder.resolve("out"), failing).block())
        .hasMessage("broken");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aRecordingRollsIntoParquet() {
    Recording recording = Recording.in(folder).withRowsPerFile(400).withFormat(Parquet.defaults());

    Position end = recording.append(trades(1_000)).blockLast();

    assertThat(folder.toFile().list())
        .filteredOn(name -> !name.startsWith("_"))
        .hasSize(3)
        .allMatch(name -> name.endsWith(".parquet"));
    assertThat(rowsOf(recording.read(end.plus(-700)).map(PositionedBatch::batch)))
        .isEqualTo(rowsOf(trades(1_000).slice(300, 700).batches()));
    assertThatThrownBy(() -> Recording.in(folder).read(Position.START).blockLast())
        .hasMessageContaining("withFormat");
  }

  /**
   * Others DuckDB reads as another type or, for instants in nanoseconds, with fewer digits. Its
   * maps refuse a repeated key.
   */
  private static boolean duckDbKeeps(DataType type) {
    return !(type instanceof DataType.Union
        || type instanceof DataType.Null
        || type instanceof DataType.Duration
        || type instanceof DataType.Interval
        || type instanceof DataType.MapOf
        || type.equals(DataType.structOf())
        || type.equals(new DataType.FixedSizeBinary(0))
        || (type instanceof DataType.Decimal decimal
            && (decimal.scale() < 0 || decimal.precision() > 38))
        || (type instanceof DataType.Timestamp at && at.unit() == TimeUnit.NANOSECOND)
        || type.equals(new DataType.Time(TimeUnit.NANOSECOND)));
  }

  /** Takes the checksum out of each page's header. */
  static void withoutChecksums(byte[] file) {
    Bytes bytes = Bytes.of(file);
    int footer = file.length - 8 - bytes.getInt(file.length - 8);
    for (int at = 4; at < footer; ) {
      var header = new PageHeader();
      int length = Thrift.read(header, bytes.slice(at, footer - at), "header");
      header.unsetCrc();
      Bytes shorter = Thrift.write(header);
      // The bytes that are saved become needless zeros in the header's first number, so that
      // nothing moves.
      int spare = length - shorter.length();
      shorter.copyTo(0, file, at, 2);
      Arrays.fill(file, at + 2, at + 2 + spare, (byte) 0x80);
      file[at + 1] |= (byte) 0x80;
      file[at + 1 + spare] = 0;
      shorter.copyTo(2, file, at + 2 + spare, shorter.length() - 2);
      at += length + header.getCompressed_page_size();
    }
  }

  private static void read(Parquet parquet, byte[] file) {
    parquet.read(ByteRanges.of(ByteBuffer.wrap(file))).blockLast();
  }

  private static List<List<Object>> rowsOf(Flux<RecordBatch> batches) {
    return Plain.rows(batches.collectList().block());
  }

  static byte[] bytesOf(Parquet parquet, ArrowStream stream) {
    var bytes = new ByteArrayOutputStream();
    parquet
        .encode(stream)
        .toIterable()
        .forEach(chunk -> bytes.writeBytes(Bytes.viewOf(chunk).toArray()));
    return bytes.toByteArray();
  }

  private static ArrowStream trades(int count) {
    return ArrowStream.of(
        TRADES,
        Flux.range(0, count)
            .buffer(30_000)
            .map(
                ids -> {
                  BatchBuilder batch = RecordBatch.builder(TRADES);
                  ids.forEach(
                      id ->
                          batch.addRow(
                              id,
                              id % 10 == 1 ? null : "S" + id % 100,
                              id % 13 == 0 ? null : Collections.nCopies(id % 4, id / 7.0)));
                  return batch.build();
                }));
  }

  @Test
  void aCancelledSubscriberLeavesTheFileOpenForTheNext(@TempDir Path folder) {
    Schema schema = Schema.of(Field.required("n", DataType.INT64));
    RecordBatch batch =
        RecordBatch.of(
            schema, Column.of(DataType.INT64, LongStream.range(0, 200_000).boxed().toArray()));
    Path file = folder.resolve("n.parquet");
    Parquet.defaults().write(file, ArrowStream.of(schema, Flux.just(batch))).block();

    Flux<RecordBatch> last =
        Parquet.defaults()
            .read(
                file,
                in ->
                    Flux.range(0, 100)
                        .concatMap(i -> in.batches().take(Duration.ofNanos(i * 20_000L)))
                        .thenMany(in.batches()));

    assertThat(last.reduce(0, (rows, each) -> rows + each.rowCount()).block(Duration.ofMinutes(1)))
        .isEqualTo(200_000);
  }

  @Test
  void nullListsOfAFixedSizeCountTowardABatchsSize() {
    var vectors = new DataType.FixedSizeList(Field.nullable("item", DataType.FLOAT32), 1536);
    Schema schema = Schema.of(Field.nullable("v", vectors));
    RecordBatch nulls = RecordBatch.of(schema, Column.of(vectors, new Object[100]));
    var file = new ByteArrayOutputStream();
    Parquet.defaults()
        .encode(ArrowStream.of(schema, Flux.just(nulls).repeat(49)))
        .toIterable()
        .forEach(
            chunk -> {
              byte[] bytes = new byte[chunk.remaining()];
              chunk.get(bytes);
              file.writeBytes(bytes);
            });

    assertThat(
            Parquet.defaults()
                .read(ByteRanges.of(ByteBuffer.wrap(file.toByteArray())))
                .toIterable())
        .hasSizeGreaterThan(2)
        .allMatch(each -> each.byteSize() < 10 << 20);
  }
}
