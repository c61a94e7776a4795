package io.arrowflux.ipc.decode;

import static io.arrowflux.error.ArrowException.Kind.MALFORMED;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.column.Column;
import io.arrowflux.handmade.Outcome;
import io.arrowflux.handmade.RawBatch;
import io.arrowflux.handmade.RawStream;
import io.arrowflux.handmade.Wire;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.schema.TimeUnit;
import io.arrowflux.testing.Streams;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StrictModeTest {
  @ParameterizedTest
  @ValueSource(strings = {"80", "c080", "c3", "e08080", "eda080", "f4908080", "ff"})
  void refusesTextThatIsNotUtf8(String hex) {
    for (String prefix : List.of("", "61".repeat(20))) {
      byte[] bytes = HexFormat.of().parseHex(prefix + hex);
      for (DataType.Storage storage : DataType.Storage.values()) {
        assertOnlyStrictRefuses(
            new DataType.Utf8(storage),
            batchOf(new DataType.Binary(storage), (Object) bytes),
            "UTF-8");
      }
    }
  }

  @Test
  void refusesACharacterThatIsSplitBetweenTwoValues() {
    assertOnlyStrictRefuses(
        DataType.UTF8, RawBatch.of(2, Wire.ints(0, 1, 2), Wire.text("é")), "UTF-8");
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 0, 2})
  void refusesANullCountThatTheBitmapContradicts(int nulls) {
    RawBatch batch = batchOf(DataType.INT32, 1, null, 3);
    batch.nodes.set(0, new RawBatch.Node(3, nulls));

    assertOnlyStrictRefuses(DataType.INT32, batch, "null count");
  }

  @Test
  void refusesValuesOutsideTheirTypesRange() {
    assertOnlyStrictRefuses(
        new DataType.Decimal(3, 1), RawBatch.of(1, Wire.longs(-1000, -1)), "digits");
    assertOnlyStrictRefuses(DataType.DATE64, RawBatch.of(1, Wire.longs(1)), "date64");
    assertOnlyStrictRefuses(
        new DataType.Time(TimeUnit.SECOND), RawBatch.of(1, Wire.ints(86_400)), "time32");
    assertOnlyStrictRefuses(
        new DataType.Time(TimeUnit.NANOSECOND), RawBatch.of(1, Wire.longs(-1)), "time64");
  }

  @Test
  void refusesViewsWhoseRedundantBytesDiffer() {
    for (String value : List.of("a", "thirteen long")) {
      RawBatch batch = batchOf(DataType.UTF8_VIEW, value);
      batch.buffers.get(1)[7] = 'x';

      assertOnlyStrictRefuses(DataType.UTF8_VIEW, batch, "view");
    }
  }

  @Test
  void refusesANullKey() {
    DataType map = DataType.mapOf(DataType.INT32, DataType.INT32);
    RawBatch batch = batchOf(map, Map.of(1, 2));
    batch.nodes.set(2, new RawBatch.Node(1, 1));
    batch.buffers.set(3, new byte[1]);

    assertOnlyStrictRefuses(map, batch, "null key");
  }

  @Test
  void looksIntoDictionariesAndChildren() {
    DataType type = DataType.dictionaryOf(DataType.INT8, DataType.listOf(DataType.UTF8));
    RawStream raw = RawStream.of(Column.of(type, List.of("a")));
    raw.batches.get(0).buffers.set(4, new byte[] {-1});

    Outcome.of(raw.bytes(), Streams.STRICT)
        .assertRefusedAfter(0, MALFORMED, "UTF-8", "c.item", "message 1");
  }

  private static RawBatch batchOf(DataType type, Object... values) {
    return RawStream.of(Column.of(type, values)).lastBatch();
  }

  private static void assertOnlyStrictRefuses(DataType type, RawBatch batch, String why) {
    byte[] stream = new RawStream(Schema.of(Field.nullable("c", type)), batch).bytes();

    assertThat(Outcome.of(stream).batches()).hasSize(1);
    Outcome.of(stream, Streams.STRICT).assertRefusedAfter(0, MALFORMED, why, "field \"c");
  }
}
