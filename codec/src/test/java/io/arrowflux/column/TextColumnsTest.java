package io.arrowflux.column;

import static io.arrowflux.testing.Faults.assertMismatch;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.arrowflux.ArrowMessages;
import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.DataType;
import io.arrowflux.testing.Faults;
import io.arrowflux.testing.Streams;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TextColumnsTest {
  static List<DataType> layouts() {
    return List.of(
        DataType.UTF8,
        DataType.LARGE_UTF8,
        DataType.UTF8_VIEW,
        DataType.dictionaryOf(DataType.INT8, DataType.UTF8_VIEW),
        DataType.runsOf(DataType.INT16, DataType.UTF8));
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void everyLayoutReadsAlike(DataType type) {
    String[] texts = {"", null, "twelve bytes", "thirteen byte", "矢🏹"};
    Column column = Column.of(type, (Object[]) texts);

    for (int row = 0; row < texts.length; row++) {
      assertThat(column.getString(row)).isEqualTo(texts[row]);
      assertThat(column.getBytes(row))
          .isEqualTo(texts[row] == null ? null : texts[row].getBytes(UTF_8));
    }
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void textTakesBytesOnlyIfTheyAreUtf8(DataType type) {
    assertThat(ColumnBuilder.of(type).append("é".getBytes(UTF_8)).build().getString(0))
        .isEqualTo("é");
    assertMismatch(() -> ColumnBuilder.of(type).append(new byte[] {(byte) 0xc3}), "not UTF-8");
  }

  @Test
  void bytesAreCopiedInAndOut() {
    for (DataType type :
        List.of(DataType.BINARY, DataType.BINARY_VIEW, new DataType.FixedSizeBinary(2))) {
      byte[] given = {1, 2};
      Column column = ColumnBuilder.of(type).append(given).build();
      given[0] = 9;
      column.getBytes(0)[1] = 9;

      assertThat(column.getBytes(0)).containsExactly(1, 2);
      assertThat(column).hasToString(type + " [0102]");
    }
  }

  @Test
  void fixedSizeBinaryRefusesAnotherSize() {
    assertMismatch(
        () -> ColumnBuilder.of(new DataType.FixedSizeBinary(2)).append(new byte[3]), "3 bytes");
  }

  @Test
  void bytesThatAreNotUtf8AreAnErrorAndNoOtherText() {
    byte[] stream = Streams.encode(Streams.batchOf(Column.of(DataType.UTF8, "\ufffd", "caf?")));
    stream[new String(stream, StandardCharsets.ISO_8859_1).indexOf("caf?") + 3] = (byte) 0xe9;
    Column column = ArrowMessages.decodeStream(ByteBuffer.wrap(stream)).get(0).column(0);

    assertThat(column.getString(0)).isEqualTo("\ufffd");
    Faults.assertFault(
        catchThrowable(() -> column.getString(1)), ArrowException.Kind.MALFORMED, "row 1");
    assertThat(column.getBytes(1)).endsWith(0xe9);
  }
}
