package io.arrowflux.schema;

import static io.arrowflux.testing.Faults.assertMismatch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.arrowflux.testing.RandomTypes;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class SchemaTest {
  private static final Field A = Field.nullable("a", DataType.INT32);
  private static final Field B = Field.required("b", DataType.listOf(DataType.UTF8));

  @Test
  void anUnknownOrAmbiguousColumnListsTheColumns() {
    Schema schema = Schema.of(A, B, A);

    assertThat(schema.indexOf("b")).isOne();
    assertMismatch(() -> schema.select("c"), "no column is named \"c\"", "[a, b, a]");
    assertMismatch(() -> schema.select("a"), "several columns", "[a, b, a]");
    assertMismatch(() -> schema.select(3), "position 3", "[a, b, a]");
  }

  @Test
  void aDifferenceIsNamed() {
    Schema schema = Schema.of(A, B);

    assertMismatch(() -> schema.requireSameFields(Schema.of(A)), "[a, b]", "found [a]");
    assertMismatch(
        () -> schema.requireSameFields(Schema.of(A, B.withType(DataType.listOf(DataType.BINARY)))),
        "column 1",
        "list<item: utf8>",
        "list<item: binary>");
    assertMismatch(
        () -> schema.requireSameFields(Schema.of(Field.required("a", DataType.INT32), B)),
        "found \"a: int32 not null\"");
    assertMismatch(
        () -> schema.requireSameFields(Schema.of(A.withMetadata(Metadata.of("k", "v")), B)),
        "other metadata");
  }

  @Test
  void typesDifferAndPrintDifferently() {
    List<DataType> types = RandomTypes.everyKind();

    assertThat(types).doesNotHaveDuplicates().map(DataType::toString).doesNotHaveDuplicates();
  }

  @Test
  void dictionaryIdsAreNotPartOfTheType() {
    var shared = new DataType.Dictionary(DataType.INT8, DataType.UTF8, false, 7);
    DataType own = DataType.dictionaryOf(DataType.INT8, DataType.UTF8);

    assertThat(shared)
        .isEqualTo(own)
        .hasSameHashCodeAs(own)
        .isNotEqualTo(new DataType.Dictionary(DataType.INT8, DataType.UTF8, true, 7));
  }

  @Test
  void impossibleTypesAreRefused() {
    List<ThrowingCallable> impossible =
        List.of(
            () -> new DataType.Int(24, true),
            () -> new DataType.FloatingPoint(8),
            () -> new DataType.Date(16),
            () -> new DataType.Decimal(39, 0),
            () -> new DataType.Decimal(0, 0),
            () -> new DataType.FixedSizeBinary(-1),
            () -> new DataType.FixedSizeList(A, -1),
            () -> new DataType.MapOf(A, false),
            () -> new DataType.Union(true, List.of(A, B), List.of(1, 1)),
            () -> new DataType.Union(true, List.of(A), List.of(128)),
            () -> DataType.runsOf(DataType.INT8, DataType.BOOL),
            () ->
                DataType.dictionaryOf(
                    DataType.INT8, DataType.dictionaryOf(DataType.INT8, DataType.BOOL)));

    impossible.forEach(type -> assertThatIllegalArgumentException().isThrownBy(type));
  }
}
