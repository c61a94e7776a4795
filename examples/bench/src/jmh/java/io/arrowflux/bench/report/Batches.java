package io.arrowflux.bench.report;

import static io.arrowflux.schema.DataType.BOOL;
import static io.arrowflux.schema.DataType.FLOAT64;
import static io.arrowflux.schema.DataType.INT32;
import static io.arrowflux.schema.DataType.INT64;
import static io.arrowflux.schema.DataType.UTF8;

import io.arrowflux.column.BatchBuilder;
import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.schema.TimeUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes the workloads' batches from a fixed seed. */
final class Batches {
  private static final int WIDE_COLUMNS = 500;
  private static final int DIMENSIONS = 768;
  private static final Field TIME =
      Field.nullable("ts", new DataType.Timestamp(TimeUnit.MICROSECOND, ""));

  private final SplittableRandom random = new SplittableRandom(1);
  private final List<String> symbols = words(200, 4);
  private final List<String> tags = words(40, 5);
  private final List<String> routes = words(60, 12);

  /** As many and as long as in a table of reported incidents: places, models, phases and so on. */
  private final List<List<String>> tableTexts =
      List.of(
          words(50, 21),
          words(225, 7),
          words(6, 4),
          words(46, 15),
          words(29, 8),
          words(7, 9),
          words(3, 5),
          words(37, 19),
          words(4, 4));

  private final List<String> tradedSymbols = distinctWords(3000, 2, 6);
  private final List<String> venues = distinctWords(24, 3, 8);

  private long micros = 1_700_000_000_000_000L;
  private double price = 100;
  private long id;

  RecordBatch market(int rows) {
    BatchBuilder batch =
        builder(
            TIME,
            Field.nullable("qty", INT64),
            Field.nullable("bid", FLOAT64),
            Field.nullable("ask", FLOAT64),
            Field.nullable("sym", UTF8),
            Field.nullable("buy", BOOL));
    for (int row = 0; row < rows; row++) {
      long cents = nextCents();
      batch.addRow(
          nextMicros(),
          random.nextLong(1, 10_000),
          cents / 100.0,
          (cents + random.nextInt(1, 10)) / 100.0,
          oneOf(symbols),
          random.nextBoolean());
    }
    return batch.build();
  }

  RecordBatch wide(int rows) {
    BatchBuilder batch =
        builder(
            IntStream.range(0, WIDE_COLUMNS)
                .mapToObj(i -> Field.nullable("c" + i, i % 2 == 0 ? INT64 : FLOAT64))
                .toArray(Field[]::new));
    for (int i = 0; i < WIDE_COLUMNS; i += 2) {
      random.longs(rows, 0, 1_000_000).forEach(batch.column(i)::appendLong);
      random.doubles(rows).forEach(batch.column(i + 1)::appendDouble);
    }
    return batch.build();
  }

  RecordBatch table(int rows) {
    List<Field> fields = new ArrayList<>();
    IntStream.range(0, tableTexts.size()).forEach(i -> fields.add(Field.nullable("t" + i, UTF8)));
    fields.add(Field.nullable("day", DataType.DATE32));
    IntStream.range(0, 4).forEach(i -> fields.add(Field.nullable("n" + i, INT64)));
    BatchBuilder batch = RecordBatch.builder(Schema.of(fields));
    for (int row = 0; row < rows; row++) {
      List<Object> values = new ArrayList<>();
      tableTexts.forEach(texts -> values.add(oneOf(texts)));
      values.add(random.nextInt(7000, 12_000));
      random.longs(3, 0, 100_000).forEach(values::add);
      values.add(random.nextInt(4) == 0 ? null : random.nextLong(350));
      batch.addRow(values.toArray());
    }
    return batch.build();
  }

  RecordBatch logs(int rows) {
    BatchBuilder batch =
        builder(
            TIME,
            Field.nullable("message", UTF8),
            Field.nullable("millis", FLOAT64),
            Field.nullable("tags", DataType.listOf(UTF8)),
            Field.nullable(
                "reply",
                DataType.structOf(Field.nullable("status", INT32), Field.nullable("size", INT32))));
    for (int row = 0; row < rows; row++) {
      int status = random.nextInt(20) == 0 ? 404 : 200;
      batch.addRow(
          nextMicros(),
          "GET /api/v2/"
              + oneOf(routes)
              + "/"
              + random.nextInt(100_000)
              + " answered with status "
              + status
              + ", request id "
              + HexFormat.of().toHexDigits(random.nextInt()),
          random.nextInt(10) == 0 ? null : (Double) (random.nextExponential() * 40),
          List.of(oneOf(tags), oneOf(tags), oneOf(tags)),
          List.of(status, random.nextInt(50_000)));
    }
    return batch.build();
  }

  RecordBatch embeddings(int rows) {
    var vector = new DataType.FixedSizeList(Field.nullable("item", DataType.FLOAT32), DIMENSIONS);
    BatchBuilder batch = builder(Field.nullable("id", INT64), Field.nullable("vector", vector));
    ColumnBuilder vectors = batch.column(1);
    for (int row = 0; row < rows; row++) {
      batch.column(0).appendLong(id++);
      for (int i = 0; i < DIMENSIONS; i++) {
        vectors.child(0).appendDouble(random.nextFloat());
      }
      vectors.endValue();
    }
    return batch.build();
  }

  RecordBatch orders(int rows) {
    BatchBuilder batch =
        builder(
            Field.required("id", INT64),
            Field.required("price", FLOAT64),
            Field.required("quantity", INT32),
            Field.nullable("symbol", UTF8),
            Field.required("buy", BOOL));
    for (int row = 0; row < rows; row++) {
      batch.addRow(
          id++,
          nextCents() / 100.0,
          random.nextInt(1, 10_000),
          oneOf(symbols),
          random.nextBoolean());
    }
    return batch.build();
  }

  RecordBatch trades(int rows) {
    BatchBuilder batch =
        builder(
            Field.required("id", INT64),
            Field.required("sym", UTF8),
            Field.required("venue", UTF8),
            Field.required("qty", INT32),
            Field.nullable("price", FLOAT64));
    for (int row = 0; row < rows; row++) {
      batch.addRow(
          id++,
          oneOf(tradedSymbols),
          oneOf(venues),
          random.nextInt(1, 10_000),
          random.nextInt(50) == 0 ? null : (Double) (random.nextInt(100, 50_000) / 100.0));
    }
    return batch.build();
  }

  private static BatchBuilder builder(Field... fields) {
    return RecordBatch.builder(Schema.of(fields));
  }

  private long nextMicros() {
    micros += random.nextInt(1, 1000);
    return micros;
  }

  private long nextCents() {
    price += random.nextGaussian(0, 0.01);
    return Math.round(price * 100);
  }

  private String oneOf(List<String> words) {
    return words.get(random.nextInt(words.size()));
  }

  /** Their lengths are within a third of the mean. */
  private List<String> words(int count, int meanLength) {
    int spread = meanLength / 3;
    return Stream.generate(() -> word(meanLength - spread, meanLength + spread))
        .limit(count)
        .toList();
  }

  private List<String> distinctWords(int count, int shortest, int longest) {
    return Stream.generate(() -> word(shortest, longest)).distinct().limit(count).toList();
  }

  private String word(int shortest, int longest) {
    return random
        .ints(random.nextInt(shortest, longest + 1), 'A', 'Z' + 1)
        .mapToObj(Character::toString)
        .collect(Collectors.joining());
  }
}
