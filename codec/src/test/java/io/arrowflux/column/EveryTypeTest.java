package io.arrowflux.column;

import static io.arrowflux.testing.Faults.assertMismatch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import io.arrowflux.memory.Bytes;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.Plain;
import io.arrowflux.testing.RandomTypes;
import io.arrowflux.testing.RandomValues;
import io.arrowflux.testing.Sample;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the builders and columns of all types have in common. */
class EveryTypeTest {
  private static final int ROWS = 70;

  static List<DataType> types() {
    return RandomTypes.everyKind();
  }

  @ParameterizedTest
  @MethodSource("types")
  void givesBackWhatWasAppended(DataType type) {
    List<Object> values = values(type);
    List<Object> plain = values.stream().map(Plain::of).toList();
    Column column = Column.of(type, values.toArray());

    assertThat(column.type()).isEqualTo(type);
    assertThat(Plain.values(column)).isEqualTo(plain);
    assertThat(column.nullCount()).isEqualTo(Collections.frequency(plain, null));
    assertThat(column.asList())
        .map(Objects::isNull)
        .isEqualTo(plain.stream().map(Objects::isNull).toList());
  }

  @ParameterizedTest
  @MethodSource("types")
  void aSliceIsTheSameValueAsAColumnOfItsRows(DataType type) {
    List<Object> values = values(type);
    Column whole = Column.of(type, values.toArray());
    for (int from = 0; from <= 9; from++) {
      Column slice = whole.slice(1, ROWS - 1).slice(from, 5 * from);
      Column built = Column.of(type, values.subList(1 + from, 1 + 6 * from).toArray());

      assertThat(slice).isEqualTo(built).hasSameHashCodeAs(built);
      assertThat(slice.nullCount()).isEqualTo(built.nullCount());
    }
  }

  @ParameterizedTest
  @MethodSource("types")
  void columnsAreEqualOnlyIfTheirValuesAre(DataType type) {
    List<Object> values = values(type).subList(0, 20);
    Column column = Column.of(type, values.toArray());
    for (int a = 0; a < values.size(); a++) {
      for (int b = 0; b < a; b++) {
        assertThat(column.slice(a, 1).equals(column.slice(b, 1)))
            .isEqualTo(Objects.equals(Plain.of(values.get(a)), Plain.of(values.get(b))));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("types")
  void aBuiltColumnStaysAsItIsWhileItsBuilderGoesOn(DataType type) {
    ColumnBuilder builder = ColumnBuilder.of(type);
    List<Column> built = new ArrayList<>();
    for (Object value : values(type)) {
      built.add(builder.build());
      builder.append(value);
    }
    List<Object> all = values(type).stream().map(Plain::of).toList();
    for (int rows = 0; rows < ROWS; rows++) {
      assertThat(Plain.values(built.get(rows))).isEqualTo(all.subList(0, rows));
    }
  }

  @ParameterizedTest
  @MethodSource("types")
  void eachFinishedBufferHasItsLengthRoundedUpTo64(DataType type) throws IllegalAccessException {
    for (int rows : new int[] {0, 1, 8, 16, 17, 64, ROWS}) {
      for (Bytes buffer :
          buffersOf(Layouts.of(Column.of(type, values(type).subList(0, rows).toArray())))) {
        assertThat(buffer.toArrayBacked().capacity()).isEqualTo((buffer.length() + 63) / 64 * 64);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("types")
  void refusesRowsThatItDoesNotHave(DataType type) {
    Column slice = Column.of(type, values(type).toArray()).slice(2, 3);
    for (int row : new int[] {-1, 3}) {
      assertThatIndexOutOfBoundsException().isThrownBy(() -> slice.get(row));
      assertThatIndexOutOfBoundsException().isThrownBy(() -> slice.isNull(row));
      assertThatIndexOutOfBoundsException().isThrownBy(() -> slice.slice(row, 1));
    }
  }

  @ParameterizedTest
  @MethodSource("types")
  void refusesAValueOfAnotherClassAndNamesTheField(DataType type) {
    BatchBuilder batch = RecordBatch.builder(Schema.of(Field.nullable("price", type)));
    assertMismatch(() -> batch.addRow(Locale.ROOT), "cannot hold", "field \"price");
  }

  private static List<Object> values(DataType type) {
    var random = new RandomValues(Sample.random(7));
    return IntStream.range(0, ROWS).mapToObj(row -> random.of(Field.nullable("", type))).toList();
  }

  /** Capacity does not show in the API, so this searches the fields. */
  private static List<Bytes> buffersOf(Object part) throws IllegalAccessException {
    if (part instanceof Bytes bytes) {
      return List.of(bytes);
    }
    List<Object> parts = new ArrayList<>();
    if (part instanceof List<?> list) {
      parts.addAll(list);
    } else if (part instanceof Object[] array) {
      Collections.addAll(parts, array);
    } else if (part != null
        && part.getClass().getName().startsWith("io.arrowflux")
        && !(part instanceof DataType || part instanceof Column)) {
      for (Class<?> owner = part.getClass(); owner != null; owner = owner.getSuperclass()) {
        for (var field : owner.getDeclaredFields()) {
          field.setAccessible(true);
          parts.add(field.get(part));
        }
      }
    }
    List<Bytes> found = new ArrayList<>();
    for (Object inner : parts) {
      found.addAll(buffersOf(inner));
    }
    return found;
  }
}
