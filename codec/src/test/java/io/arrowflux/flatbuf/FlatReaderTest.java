package io.arrowflux.flatbuf;

import static io.arrowflux.error.ArrowException.Kind.MALFORMED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arrowflux.error.ArrowException;
import io.arrowflux.handmade.Wire;
import io.arrowflux.testing.Streams;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FlatReaderTest {
  private static final int TABLE = 12;
  private static final int REFERENCE = 16;
  private static final int VECTOR = 20;

  /** A root, a vtable of two slots, a table whose slot 0 refers to a string, and that string. */
  private final byte[] message = Wire.ints(TABLE, 0x0008_0008, 4, 8, 4, 3, 0x636261);

  @Test
  void readsLittleEndianScalarsAtAnyPosition() {
    var reader = new FlatReader(HexFormat.of().parseHex("00f1f2f3f4f5f6f7f8"));

    assertThat(reader.u8(1)).isEqualTo(0xf1);
    assertThat(reader.u16(1)).isEqualTo(0xf2f1);
    assertThat(reader.i16(1)).isEqualTo((short) 0xf2f1);
    assertThat(reader.u32(1)).isEqualTo(0xf4f3f2f1L);
    assertThat(reader.i32(1)).isEqualTo(0xf4f3f2f1);
    assertThat(reader.i64(1)).isEqualTo(0xf8f7f6f5f4f3f2f1L);
  }

  @Test
  void givesAbsolutePositions() {
    var reader = new FlatReader(message);

    assertThat(reader.root()).isEqualTo(TABLE);
    assertThat(reader.field(TABLE, 0)).isEqualTo(REFERENCE);
    assertThat(reader.getRef(TABLE, 0)).isEqualTo(VECTOR);
    assertThat(reader.vectorStruct(VECTOR, 2, 1)).isEqualTo(VECTOR + 6);
  }

  @Test
  void ownsACopyOfTheMessage() {
    ByteBuffer padded = ByteBuffer.wrap(Streams.concat(new byte[5], message)).position(2).slice();
    List<FlatReader> readers =
        List.of(
            new FlatReader(message),
            new FlatReader(padded, 3, message.length),
            new FlatReader(padded.asReadOnlyBuffer(), 3, message.length));
    Arrays.fill(message, (byte) 0);
    Arrays.fill(padded.array(), (byte) 0);

    assertThat(readers).extracting(reader -> reader.getString(TABLE, 0)).containsOnly("abc");
    assertThat(padded.position()).isZero();
    assertThat(readers.get(0).toByteBuffer().isReadOnly()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"12, 1", "12, 2", "12, 2147483647", "0, 0"})
  void readsWhatIsAbsentAsItsDefault(int table, int slot) {
    var reader = new FlatReader(message);

    assertThat(reader.field(table, slot)).isZero();
    assertThat(reader.getBool(table, slot, true)).isTrue();
    assertThat(reader.getU8(table, slot, 200)).isEqualTo(200);
    assertThat(reader.getI16(table, slot, -2)).isEqualTo(-2);
    assertThat(reader.getI32(table, slot, -3)).isEqualTo(-3);
    assertThat(reader.getI64(table, slot, -4)).isEqualTo(-4);
    assertThat(reader.getString(table, slot)).isEmpty();
    assertThat(reader.getStringBytes(table, slot)).isEmpty();
    assertThat(reader.vectorLength(reader.getRef(table, slot))).isZero();
  }

  @Test
  void findsAVtableAfterItsTable() {
    var reader = new FlatReader(Wire.ints(4, -8, 42, 0x0008_0006, 4));

    assertThat(reader.getI32(reader.root(), 0, 0)).isEqualTo(42);
  }

  @Test
  void givesAStringThatIsNotUtf8AsBytes() {
    message[VECTOR + 5] = (byte) 0xff;
    var reader = new FlatReader(message);

    assertThat(reader.getStringBytes(TABLE, 0)).containsExactly('a', 0xff, 'c');
    assertThat(reader.getString(TABLE, 0)).isEqualTo("a\ufffdc");
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 28, Integer.MAX_VALUE - 1, Integer.MAX_VALUE, Integer.MIN_VALUE})
  void refusesScalarsOutsideTheMessage(int position) {
    var reader = new FlatReader(message);

    assertRefused(() -> reader.u8(position));
    assertRefused(() -> reader.u16(position));
    assertRefused(() -> reader.i16(position));
    assertRefused(() -> reader.u32(position));
    assertRefused(() -> reader.i32(position));
    assertRefused(() -> reader.i64(position));
  }

  @ParameterizedTest
  @ValueSource(ints = {29, 1 << 30, Integer.MAX_VALUE, Integer.MIN_VALUE, -VECTOR})
  void refusesEachOffsetThatLeadsOutsideOrOverflows(int value) {
    for (int position : List.of(0, TABLE, REFERENCE, VECTOR)) {
      var reader = new FlatReader(Wire.view(message.clone()).putInt(position, value).array());

      assertRefused(() -> reader.getString(reader.root(), 0));
    }
  }

  @Test
  void refusesAFieldThatItsVtablePutsOutside() {
    Wire.view(message).putShort(8, (short) 0xffff);

    assertRefused(() -> new FlatReader(message).field(TABLE, 0));
  }

  @Test
  void refusesAReferenceToItself() {
    Wire.view(message).putInt(REFERENCE, 0);

    assertRefused(() -> new FlatReader(message).getRef(TABLE, 0));
  }

  @Test
  void refusesElementsThatAVectorDoesNotHave() {
    var reader = new FlatReader(message);

    assertRefused(() -> reader.vectorStruct(VECTOR, 3, 1));
    assertRefused(() -> reader.vectorStruct(VECTOR, -1, 1));
    assertRefused(() -> reader.vectorStruct(VECTOR, 0, Integer.MAX_VALUE));
    assertRefused(() -> reader.vectorTable(VECTOR, 0));
    assertRefused(() -> reader.vectorTable(0, 0));
  }

  @Test
  void refusesTheMessageCutAnywhereBeforeWhatIsRead() {
    for (int length = 0; length < message.length - 1; length++) {
      var reader = new FlatReader(Arrays.copyOf(message, length));

      assertRefused(() -> reader.getString(reader.root(), 0));
    }
  }

  private static void assertRefused(Runnable read) {
    assertThatThrownBy(read::run)
        .isInstanceOfSatisfying(
            ArrowException.class, e -> assertThat(e.kind()).isEqualTo(MALFORMED));
  }
}
