package io.arrowflux.arrowjava;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.arrowflux.ArrowFlux;
import io.arrowflux.column.Column;
import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import io.arrowflux.schema.TimeUnit;
import io.arrowflux.testing.Plain;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Streams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ViewVarCharVector;
import org.apache.arrow.vector.complex.DenseUnionVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.impl.UnionListWriter;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryEncoder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Closing the allocator fails each test that leaks. */
@Tag("arrow-java")
class CopyTest {
  private static final String LONG_TEXT = "longer than a view holds";

  private final BufferAllocator allocator = new RootAllocator();

  @AfterEach
  void nothingLeaked() {
    allocator.close();
  }

  @Test
  void aSliceGivesOnlyItsOwnRows() {
    Schema schema =
        Schema.of(
            Field.nullable("flag", DataType.BOOL),
            Field.nullable("text", DataType.UTF8_VIEW),
            Field.nullable("list", DataType.listOf(DataType.INT32)));
    RecordBatch batch =
        RecordBatch.builder(schema)
            .addRow(false, "first", List.of(1))
            .addRow(true, LONG_TEXT, null)
            .addRow(null, null, List.of(2, 3))
            .build();

    try (Vectors vectors = ArrowJava.toVectors(batch.slice(1, 2), allocator)) {
      assertThat(vectors.root().contentToTSVString())
          .isEqualTo("flag\ttext\tlist\ntrue\t" + LONG_TEXT + "\tnull\nnull\tnull\t[2,3]\n");
    }
  }

  @Test
  void dictionariesComeWithTheVectors() {
    RecordBatch batch =
        Streams.batchOf(
            Column.of(DataType.dictionaryOf(DataType.INT8, DataType.UTF8), "b", null, "a", "b"));

    try (Vectors vectors = ArrowJava.toVectors(batch, allocator)) {
      FieldVector indices = vectors.root().getVector(0);
      Dictionary dictionary =
          vectors.dictionaries().lookup(indices.getField().getDictionary().getId());
      try (var decoded = DictionaryEncoder.decode(indices, dictionary)) {
        assertThat(decoded).hasToString("[b, null, a, b]");
      }
    }
  }

  @Test
  void aBatchOutlivesItsRoot() {
    RecordBatch batch;
    try (var numbers = new BigIntVector("n", allocator);
        var texts = new ViewVarCharVector("text", allocator)) {
      texts.allocateNew();
      for (int row = 0; row < 20; row += 2) {
        numbers.setSafe(row, row);
        texts.setSafe(row, (LONG_TEXT + row).getBytes(UTF_8));
      }
      var root = VectorSchemaRoot.of(numbers, texts);
      root.setRowCount(20);
      try (VectorSchemaRoot slice = root.slice(3, 2)) {
        batch = ArrowJava.toBatch(slice);
      }
      numbers.set(4, -1);
    }

    assertThat(Plain.rows(batch))
        .containsExactly(Arrays.asList(null, null), List.of(4L, LONG_TEXT + 4));
  }

  @Test
  void vectorsThatWereNeverAllocatedGiveAnEmptyBatch() {
    try (var root =
        VectorSchemaRoot.of(
            new VarCharVector("text", allocator), ListVector.empty("list", allocator))) {
      assertThat(ArrowJava.toBatch(root).rowCount()).isZero();
    }
  }

  @Test
  void aSchemaThatIsOutOfDateIsAnError() {
    try (var root = VectorSchemaRoot.of(ListVector.empty("list", allocator))) {
      UnionListWriter writer = ((ListVector) root.getVector(0)).getWriter();
      writer.startList();
      writer.writeInt(7);
      writer.endList();
      root.setRowCount(1);

      assertThatThrownBy(() -> ArrowJava.toBatch(root))
          .isInstanceOf(ArrowException.class)
          .hasMessageContainingAll("syncSchema", "field \"list");
      root.syncSchema();
      assertThat(ArrowJava.toBatch(root).column(0).asList()).containsExactly(List.of(7));
    }
  }

  @Test
  void aDenseUnionsChildrenKeepTheirTypeIds() {
    try (var union = DenseUnionVector.empty("u", allocator)) {
      var whole = new IntVector("whole", allocator);
      var fraction = new Float4Vector("fraction", allocator);
      byte wholeId = union.registerNewTypeId(whole.getField());
      byte fractionId = union.registerNewTypeId(fraction.getField());
      ((Float4Vector) union.addVector(fractionId, fraction)).setSafe(0, 2.5f);
      ((IntVector) union.addVector(wholeId, whole)).setSafe(0, 1);
      union.setTypeId(0, wholeId);
      union.setOffset(0, 0);
      union.setTypeId(1, fractionId);
      union.setOffset(1, 0);
      union.setValueCount(2);

      assertThat(ArrowJava.toBatch(VectorSchemaRoot.of(union)).column(0).asList())
          .containsExactly(1, 2.5f);
    }
  }

  @Test
  void aMissingDictionaryIsAnError() {
    RecordBatch batch =
        Streams.batchOf(Column.of(DataType.dictionaryOf(DataType.INT8, DataType.UTF8), "a"));

    try (Vectors vectors = ArrowJava.toVectors(batch, allocator)) {
      assertThatThrownBy(() -> ArrowJava.toBatch(vectors.root()))
          .isInstanceOf(ArrowException.class)
          .hasMessageContaining("DictionaryProvider");
    }
  }

  static Stream<Arguments> lacking() {
    Field same = Field.nullable("same", DataType.INT8);
    List<Field> two = List.of(same, same.withName("other"));
    return Stream.of(
        arguments(DataType.listOf(new DataType.Decimal(9, 2, 32)), "no decimal32(9, 2)"),
        arguments(
            DataType.dictionaryOf(DataType.INT8, new DataType.Decimal(9, 2, 64)),
            "no decimal64(9, 2)"),
        arguments(new DataType.FixedSizeBinary(0), "no fixed_size_binary[0]"),
        arguments(DataType.structOf(same, same), "two fields of one name"),
        arguments(new DataType.Union(true, two, List.of(5, 2)), "type ids do not rise"),
        arguments(
            new DataType.FixedSizeList(Field.nullable("item", new DataType.Union(true, two)), 1),
            "cannot load [odd: fixed_size_list"));
  }

  @ParameterizedTest
  @MethodSource("lacking")
  void aTypeThatArrowJavaLacksIsNamed(DataType type, String message) {
    RecordBatch batch =
        Streams.numbers(0, 1)
            .withColumn(Field.nullable("odd", type), ColumnBuilder.of(type).appendNull().build());

    assertThatThrownBy(() -> ArrowJava.toVectors(batch, allocator))
        .isInstanceOf(ArrowException.class)
        .hasMessageContainingAll("unsupported", message, "field \"odd");
  }

  @Test
  void aFullAllocatorLeaksNothing() {
    DataType encoded = DataType.dictionaryOf(DataType.INT8, DataType.UTF8);
    RecordBatch batch =
        Streams.numbers(0, 10_000)
            .withColumn(
                Field.nullable("tag", encoded),
                Column.of(encoded, Collections.nCopies(10_000, "a").toArray()));

    try (BufferAllocator small = allocator.newChildAllocator("small", 0, 4096)) {
      assertThatThrownBy(() -> ArrowJava.toVectors(batch, small))
          .isInstanceOf(OutOfMemoryException.class);
    }
  }

  @Test
  void randomBatchesSurviveBothWays() {
    Predicate<DataType> whollySupported =
        type ->
            !(type instanceof DataType.Union)
                && !(type instanceof DataType.Decimal decimal && decimal.bitWidth() < 128)
                && !type.equals(new DataType.FixedSizeBinary(0));
    for (int seed = 0; seed < 100; seed++) {
      Sample sample = Sample.of(seed, whollySupported);
      assertThat(Plain.rows(sample.batches().stream().map(this::thereAndBack).toList()))
          .as("seed %d", seed)
          .isEqualTo(sample.rows());
    }
  }

  @Test
  @EnabledIfEnvironmentVariable(named = "ARROW_TEST_DATA", matches = ".+")
  void goldStreamsSurviveBothWaysUnlessArrowJavaLacksTheirTypes() throws IOException {
    Set<String> lacking =
        Set.of(
            "generated_decimal32.stream",
            "generated_decimal64.stream",
            "generated_duplicate_fieldnames.stream");
    List<Path> streams;
    try (Stream<Path> files =
        Files.walk(Path.of(System.getenv("ARROW_TEST_DATA"), "arrow-ipc-stream", "integration"))) {
      streams = files.filter(file -> file.toString().endsWith(".stream")).toList();
    }

    assertThat(streams).isNotEmpty();
    for (Path stream : streams) {
      for (RecordBatch batch : Streams.all(ArrowFlux.read(stream))) {
        if (lacking.contains(stream.getFileName().toString())) {
          assertThatThrownBy(() -> thereAndBack(batch)).hasMessageContaining("Arrow Java has no");
        } else {
          assertSurvives(batch, stream);
          assertSurvives(batch.slice(batch.rowCount() / 3, batch.rowCount() / 2), stream);
        }
      }
    }
  }

  @Test
  void namesTypesAndMetadataSurviveBothWays() {
    DataType inner = DataType.dictionaryOf(DataType.INT8, DataType.UTF8);
    DataType outer =
        DataType.dictionaryOf(DataType.UINT16, DataType.structOf(Field.nullable("tag", inner)));
    Schema schema =
        Schema.of(
                Field.required("at", new DataType.Timestamp(TimeUnit.MILLISECOND, "Asia/Tokyo"))
                    .withMetadata(Metadata.of("unit", "é")),
                Field.nullable("sizes", DataType.listOf(DataType.UINT8)),
                Field.nullable("nested", outer))
            .withMetadata(Metadata.of("source", "feed"));
    RecordBatch batch =
        RecordBatch.builder(schema).addRow(Instant.EPOCH, List.of(255), List.of("a")).build();

    assertThat(thereAndBack(batch)).isEqualTo(batch);
  }

  /** Bit for bit, except where Arrow Java renames the elements of a dictionary's lists. */
  private void assertSurvives(RecordBatch batch, Path origin) {
    RecordBatch back = thereAndBack(batch);
    if (origin.endsWith("generated_nested_dictionary.stream")) {
      assertThat(Plain.rows(back)).as("%s", origin).isEqualTo(Plain.rows(batch));
    } else {
      assertThat(back.columns()).as("%s", origin).isEqualTo(batch.columns());
    }
  }

  private RecordBatch thereAndBack(RecordBatch batch) {
    try (Vectors vectors = ArrowJava.toVectors(batch, allocator)) {
      return ArrowJava.toBatch(vectors.root(), vectors.dictionaries());
    }
  }
}
