package io.arrowflux;

import static io.arrowflux.error.ArrowException.Kind.MISMATCH;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.handmade.Outcome;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.Faults;
import io.arrowflux.testing.Plain;
import io.arrowflux.testing.Relayout;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Seeded;
import io.arrowflux.testing.Streams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import reactor.core.publisher.Flux;

class ConformTest {
  private static final Field N = Field.nullable("n", DataType.INT8);

  @Seeded
  void anotherLayoutAndBackChangesNoValueAndNoPartition(long seed) {
    Sample sample = Sample.of(seed);
    Schema other = new Relayout(Sample.random(~seed)).of(sample.schema());

    List<RecordBatch> there = Streams.all(sample.stream().conformTo(other).batches());
    List<RecordBatch> checked =
        Streams.decode(ArrowMessages.encodeStream(other, there, EncodeOptions.defaults()));
    ArrowStream back = ArrowStream.of(other, Flux.fromIterable(checked)).conformTo(sample.schema());

    assertThat(Plain.rows(Streams.all(back.batches()))).isEqualTo(sample.rows());
    for (int i = 0; i < there.size(); i++) {
      assertThat(there.get(i).partition(7, "f0").stream().map(RecordBatch::rowCount))
          .isEqualTo(
              sample.batches().get(i).partition(7, "f0").stream()
                  .map(RecordBatch::rowCount)
                  .toList());
    }
  }

  @Seeded
  void theCommonSchemaTakesBothSides(long seed) {
    Sample sample = Sample.of(seed);
    Schema other = new Relayout(Sample.random(~seed)).of(sample.schema()).withField(N);
    Schema common = Schema.common(sample.schema(), other);

    List<RecordBatch> direct = Streams.all(sample.stream().conformTo(common).batches());

    assertThat(
            Plain.rows(Streams.all(sample.stream().conformTo(other).conformTo(common).batches())))
        .hasSameSizeAs(sample.rows())
        .isEqualTo(Plain.rows(direct));
  }

  @Test
  void aMissingColumnIsNullOrAnErrorBeforeAnyBatch() {
    ArrowStream numbers = ArrowStream.of(Streams.NUMBERS, Flux.just(Streams.numbers(5, 1)));
    Field text = Field.nullable("text", DataType.UTF8);

    assertThat(Plain.rows(Streams.all(numbers.conformTo(Schema.of(text, N)).batches())))
        .containsExactly(Arrays.asList(null, 5));
    Faults.assertMismatch(
        () -> numbers.conformTo(Schema.of(Field.required("id", DataType.UTF8))), "\"id\"");
    Faults.assertMismatch(
        () -> numbers.conformTo(Schema.of(Field.nullable("n", DataType.DATE32))),
        "cannot be cast",
        "\"n\"");
  }

  @Test
  void anErrorNamesTheFieldTheRowOfTheStreamAndTheValue() {
    Flux<RecordBatch> batches = Flux.just(Streams.numbers(100, 20), Streams.numbers(120, 20));

    Outcome outcome =
        Outcome.of(ArrowStream.of(Streams.NUMBERS, batches).conformTo(Schema.of(N)).batches());

    assertThat(outcome.batches()).hasSize(1);
    Faults.assertFault(outcome.error(), MISMATCH, "128 in row 28 does not fit int8", "field \"n\"");
  }

  @Test
  void aNestedErrorNamesItsPath() {
    DataType points = DataType.listOf(DataType.structOf(N));
    RecordBatch batch =
        Streams.batchOf(Column.of(points, List.of(), List.of(Arrays.asList((Object) null))));
    DataType strict = DataType.listOf(DataType.structOf(Field.required("n", DataType.INT8)));

    Faults.assertMismatch(
        () -> batch.conformTo(Schema.of(Field.nullable("c", strict))), "null in row 1", "c.item.n");
  }

  @Test
  void commonTypesAreWideEnoughAndNoWider() {
    assertThat(common(DataType.INT8, DataType.UINT8)).isEqualTo(DataType.INT16);
    assertThat(common(DataType.INT8, DataType.UINT64)).isEqualTo(new DataType.Decimal(20, 0));
    assertThat(common(DataType.INT64, DataType.FLOAT32)).isEqualTo(DataType.FLOAT64);
    assertThat(common(DataType.UTF8, DataType.DATE32)).isEqualTo(DataType.DATE32);
    Faults.assertMismatch(() -> common(DataType.BOOL, DataType.UTF8), "no common type", "\"n\"");
  }

  /** The layouts that pyarrow, Polars, DuckDB and arrow-js choose for the same table. */
  @Test
  void theLayoutsOfEachProducerConformToOneAnother() {
    List<RecordBatch> produced =
        Stream.of(
                List.of(DataType.UTF8, DataType.INT64),
                List.of(DataType.UTF8_VIEW, DataType.INT64),
                List.of(DataType.LARGE_UTF8, DataType.INT32),
                List.of(DataType.dictionaryOf(DataType.INT32, DataType.UTF8), DataType.FLOAT64))
            .map(
                types ->
                    RecordBatch.builder(
                            Schema.of(
                                Field.nullable("name", types.get(0)),
                                Field.nullable("count", types.get(1))))
                        .addRow("a text that is too long for a view", 7)
                        .addRow(null, null)
                        .addRow("", -1)
                        .build())
            .toList();

    for (RecordBatch wanted : produced) {
      assertThat(produced)
          .allSatisfy(each -> assertThat(each.conformTo(wanted.schema())).isEqualTo(wanted));
    }
  }

  /** The variable names a folder with the same records as each library writes them. */
  @Test
  @EnabledIfEnvironmentVariable(named = "PRODUCERS_DATA", matches = ".+")
  void everyProducersRecordsConformToPyarrows() throws IOException {
    Path folder = Path.of(System.getenv("PRODUCERS_DATA"));
    RecordBatch model =
        RecordBatch.concat(Streams.all(ArrowFlux.read(folder.resolve("strikes-pyarrow.arrows"))));
    List<List<Object>> expected = withoutNone(Plain.rows(model));

    try (Stream<Path> files = Files.list(folder)) {
      assertThat(
              files.filter(
                  file -> file.getFileName().toString().matches("strikes-(?!.*summary).*")))
          .hasSizeGreaterThanOrEqualTo(6)
          .allSatisfy(
              file -> {
                List<List<Object>> rows =
                    withoutNone(
                        Plain.rows(
                            Streams.all(
                                ArrowFlux.read(
                                    file, in -> in.conformTo(model.schema()).batches()))));
                int shared = Math.min(rows.size(), expected.size());
                assertThat(shared).isPositive();
                assertThat(rows.subList(0, shared).equals(expected.subList(0, shared)))
                    .as("%s", file)
                    .isTrue();
              });
    }
  }

  /** For that text, pandas has a null. */
  private static List<List<Object>> withoutNone(List<List<Object>> rows) {
    return rows.stream()
        .map(row -> row.stream().map(value -> "None".equals(value) ? null : value).toList())
        .toList();
  }

  private static DataType common(DataType first, DataType second) {
    return Schema.common(Schema.of(N.withType(first)), Schema.of(N.withType(second)))
        .field(0)
        .type();
  }
}
