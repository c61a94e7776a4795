package io.arrowflux;

import static io.arrowflux.testing.Streams.all;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.Chunker;
import io.arrowflux.testing.Plain;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Seeded;
import io.arrowflux.testing.Streams;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import reactor.core.publisher.Flux;

/** Each operator agrees with the same step on plain lists, and its output passes strict mode. */
class ReshapePropertyTest {
  private Random random;
  private List<List<Object>> rows;
  private Schema schema;
  private List<RecordBatch> batches;

  @Seeded
  void slice(long seed) {
    start(seed);
    int from = random.nextInt(rows.size() + 3);
    int count = random.nextInt(rows.size() + 3);
    assertRows(stream().slice(from, count), rows.stream().skip(from).limit(count).toList());
  }

  @Seeded
  void concat(long seed) {
    start(seed);
    Sample more = Sample.of(random.nextLong(), schema, 5, 0, 9);
    Flux<RecordBatch> joined =
        stream().concatWith(more.stream()).batches().collectList().map(RecordBatch::concat).flux();
    assertRows(
        ArrowStream.of(schema, joined),
        Stream.concat(rows.stream(), more.rows().stream()).toList());
  }

  @Seeded
  void filter(long seed) {
    start(seed);
    int oneIn = 2 + random.nextInt(4);
    List<Boolean> kept = rows.stream().map(row -> random.nextInt(oneIn) > 0).toList();
    Iterator<Boolean> verdicts = kept.iterator();
    assertRows(
        stream().filter((batch, row) -> verdicts.next()),
        IntStream.range(0, rows.size()).filter(kept::get).mapToObj(rows::get).toList());
  }

  @Seeded
  void filterByAColumnThenDropIt(long seed) {
    start(seed);
    List<Boolean> kept =
        rows.stream().map(row -> random.nextInt(5) == 0 ? null : random.nextBoolean()).toList();
    Iterator<Boolean> verdicts = kept.iterator();
    ArrowStream marked =
        stream()
            .withColumn(
                Field.nullable("the mark", DataType.BOOL),
                batch ->
                    Column.of(
                        DataType.BOOL,
                        Stream.generate(verdicts::next).limit(batch.rowCount()).toArray()));

    assertRows(
        marked.rename("the mark", "the verdict").filter("the verdict").drop("the verdict"),
        IntStream.range(0, rows.size())
            .filter(row -> Boolean.TRUE.equals(kept.get(row)))
            .mapToObj(rows::get)
            .toList());
  }

  @Seeded
  void takeThenLimit(long seed) {
    start(seed);
    long[] positions = random.longs(random.nextInt(40), 0, rows.size() + 2).sorted().toArray();
    int limit = random.nextInt(40);

    assertRows(
        stream().take(positions).limit(limit),
        LongStream.of(positions)
            .filter(row -> row < rows.size())
            .limit(limit)
            .mapToObj(row -> rows.get((int) row))
            .toList());
  }

  @Seeded
  void select(long seed) {
    start(seed);
    int[] positions = random.ints(random.nextInt(5), 0, schema.fields().size()).toArray();
    List<List<Object>> expected =
        rows.stream().map(row -> IntStream.of(positions).mapToObj(row::get).toList()).toList();
    byte[] bytes = ArrowMessages.encodeStream(schema, batches, Sample.options(random));

    assertRows(stream().select(positions), expected);
    assertThat(
            Plain.rows(
                all(
                    ArrowFlux.decode(
                        Chunker.RANDOM.cut(bytes), Streams.STRICT.withColumns(positions)))))
        .isEqualTo(expected);
  }

  @Seeded
  void rebatchByRows(long seed) {
    start(seed);
    int size = 1 + random.nextInt(40);
    assertThat(assertRows(stream().rebatch(size), rows))
        .map(RecordBatch::rowCount)
        .isEqualTo(
            IntStream.iterate(rows.size(), left -> left > 0, left -> left - size)
                .mapToObj(left -> Math.min(left, size))
                .toList());
  }

  @Seeded
  void rebatchByBytes(long seed) {
    start(seed);
    int bytes = 1 + random.nextInt(2 << random.nextInt(12));
    assertThat(assertRows(stream().rebatch(RebatchOptions.ofBytes(bytes)), rows))
        .allMatch(
            batch -> batch.rowCount() == 1 || (batch.rowCount() > 1 && batch.byteSize() <= bytes));
  }

  @Seeded
  void chain(long seed) {
    start(seed);
    ArrowStream chained =
        stream().rebatch(6).filter((batch, row) -> row % 3 != 1).rebatch(7).slice(2, 30);
    assertRows(
        chained,
        IntStream.range(0, rows.size())
            .filter(row -> row % 3 != 1)
            .mapToObj(rows::get)
            .skip(2)
            .limit(30)
            .toList());
  }

  @Seeded
  void bareBatches(long seed) {
    start(seed);
    Schema sent =
        ArrowMessages.decodeSchema(
            ByteBuffer.wrap(
                ArrowMessages.encodeSchema(batches.isEmpty() ? schema : batches.get(0).schema())));
    assertThat(sent).isEqualTo(schema);
    for (RecordBatch batch : batches) {
      ByteBuffer bare = ByteBuffer.wrap(ArrowMessages.encodeBatch(batch, Sample.options(random)));
      assertThat(ArrowMessages.decodeBatch(sent, bare, Streams.STRICT)).isEqualTo(batch);
      assertThat(ArrowMessages.decodeBatch(batch.schema(), bare)).isEqualTo(batch);
    }
  }

  private void start(long seed) {
    Sample sample = Sample.of(seed + 1_000_000);
    random = Sample.random(~seed);
    rows = sample.rows();
    schema = sample.schema();
    batches =
        random.nextBoolean()
            ? sample.batches()
            : Streams.decode(sample.encode(Sample.options(random)));
  }

  private ArrowStream stream() {
    return ArrowStream.of(schema, Flux.fromIterable(batches));
  }

  private List<RecordBatch> assertRows(ArrowStream result, List<List<Object>> expected) {
    List<RecordBatch> made = all(result.batches());
    assertThat(Plain.rows(made)).isEqualTo(expected);
    assertThat(
            Plain.rows(
                Streams.decode(
                    ArrowMessages.encodeStream(result.schema(), made, Sample.options(random)))))
        .isEqualTo(expected);
    return made;
  }
}
