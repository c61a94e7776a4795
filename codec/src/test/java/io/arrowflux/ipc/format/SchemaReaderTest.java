package io.arrowflux.ipc.format;

import static io.arrowflux.error.ArrowException.Kind.LIMIT_EXCEEDED;
import static io.arrowflux.error.ArrowException.Kind.MALFORMED;
import static io.arrowflux.error.ArrowException.Kind.UNSUPPORTED;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowMessages;
import io.arrowflux.handmade.Outcome;
import io.arrowflux.handmade.RawSchema;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.schema.TimeUnit;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.flatbuf.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaReaderTest {
  private final RawSchema raw = new RawSchema();

  static Stream<Arguments> defaults() {
    return Stream.of(
        Arguments.of(Type.Date, DataType.DATE64),
        Arguments.of(Type.Time, new DataType.Time(TimeUnit.MILLISECOND)),
        Arguments.of(Type.Duration, new DataType.Duration(TimeUnit.MILLISECOND)),
        Arguments.of(Type.Timestamp, new DataType.Timestamp(TimeUnit.SECOND, "")),
        Arguments.of(Type.Interval, new DataType.Interval(DataType.Interval.Unit.YEAR_MONTH)),
        Arguments.of(Type.FloatingPoint, DataType.FLOAT16),
        Arguments.of(Type.Struct_, DataType.structOf()));
  }

  @ParameterizedTest
  @MethodSource("defaults")
  void readsWhatIsAbsentAsTheFormatsDefault(byte tag, DataType expected) {
    assertThat(read(raw.field(null, tag, raw.table()), raw.field(null, tag, 0)).fields())
        .containsExactly(Field.nullable("", expected), Field.nullable("", expected));
  }

  @Test
  void fillsInAnAbsentDecimalWidthIndexTypeAndUnionTypeIds() {
    Schema schema =
        read(
            raw.field("d", Type.Decimal, raw.table(5, 2)),
            raw.dictionary(7),
            raw.field("u", Type.Union, raw.table(), raw.struct("a"), raw.struct("b")));

    assertThat(schema.field(0).type()).isEqualTo(new DataType.Decimal(5, 2, 128));
    assertThat(schema.field(1).type())
        .isEqualTo(DataType.dictionaryOf(DataType.INT32, DataType.UTF8));
    assertThat(((DataType.Union) schema.field(2).type()).typeIds()).containsExactly(0, 1);
  }

  @ParameterizedTest
  @CsvSource({
    "NONE, , , 0, has no type",
    "Int, 7, , 0, 7 bits",
    "Int, 128, , 0, 128 bits",
    "Int, 32, , 1, expected 0 children",
    "FloatingPoint, 3, , 0, unknown unit",
    "Decimal, 39, , 0, 1 to 38 digits",
    "Decimal, 0, , 0, 1 to 38 digits",
    "Date, -1, , 0, unknown unit",
    "Time, 3, 32, 0, cannot have 32 bits",
    "Timestamp, 4, , 0, unknown unit",
    "Interval, 3, , 0, unknown unit",
    "FixedSizeBinary, -1, , 0, -1 bytes",
    "FixedSizeList, -1, , 1, -1 elements",
    "List, , , 0, expected 1 children",
    "LargeListView, , , 2, expected 1 children",
    "Map, , , 1, a key and a value",
    "Union, 2, , 1, unknown unit or mode",
    "Union, , , 129, 0 to 127",
    "RunEndEncoded, , , 2, run ends are"
  })
  void refusesAnImpossibleTypeAndNamesItsField(
      String type, Integer first, Integer second, int children, String why) {
    byte tag = (byte) List.of(Type.names).indexOf(type);
    int bad =
        raw.field("x", tag, raw.table(first, second), RawSchema.times(children, raw.struct("c")));

    Outcome.of(raw.stream(raw.struct("outer", bad)))
        .assertRefusedAfter(0, MALFORMED, why, "field \"outer.x\"");
  }

  @Test
  void callsATypeFromALaterFormatUnsupported() {
    Outcome.of(raw.stream(raw.field("x", (byte) 27, 0)))
        .assertRefusedAfter(0, UNSUPPORTED, "type 27");
  }

  @Test
  void refusesAnUnknownByteOrder() {
    raw.endianness = 2;

    Outcome.of(raw.stream()).assertRefusedAfter(0, MALFORMED, "byte order 2");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 64, 256})
  void readsNestingUpToItsLimitAndNoDeeper(int limit) {
    DecodeOptions options = DecodeOptions.defaults().withMaxNestingDepth(limit);

    assertThat(Outcome.of(nested(limit), options).error()).isNull();
    Outcome.of(nested(limit + 1), options).assertRefusedAfter(0, LIMIT_EXCEEDED, "maxNestingDepth");
  }

  @Test
  void allowsSomeSharing() {
    assertThat(read(RawSchema.times(400, raw.struct("s"))).fields()).hasSize(400);
  }

  @Test
  void refusesMuchSharing() {
    Outcome.of(raw.stream(RawSchema.times(1000, raw.struct("s"))))
        .assertRefusedAfter(0, LIMIT_EXCEEDED, "shared references");
  }

  @Test
  void countsTheMemoryOfASchemaOnceItIsRead() {
    byte[] stream = raw.stream(IntStream.range(0, 1000).map(raw::dictionary).toArray());

    assertThat(Outcome.of(stream).error()).isNull();
    Outcome.of(stream, DecodeOptions.defaults().withMaxMetadataBytes(stream.length))
        .assertRefusedAfter(0, LIMIT_EXCEEDED, "once read", "maxMetadataBytes");
  }

  private static byte[] nested(int depth) {
    var schema = new RawSchema();
    int field = schema.struct("s");
    for (int level = 1; level < depth; level++) {
      field = schema.struct("s", field);
    }
    return schema.stream(field);
  }

  private Schema read(int... fields) {
    return ArrowMessages.decodeSchema(ByteBuffer.wrap(raw.stream(fields)));
  }
}
