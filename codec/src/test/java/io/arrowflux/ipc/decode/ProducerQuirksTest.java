package io.arrowflux.ipc.decode;

import static io.arrowflux.error.ArrowException.Kind.MALFORMED;
import static io.arrowflux.error.ArrowException.Kind.NOT_ARROW;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowFlux;
import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.handmade.Lz4Frames;
import io.arrowflux.handmade.Outcome;
import io.arrowflux.handmade.RawBatch;
import io.arrowflux.handmade.RawLayouts;
import io.arrowflux.handmade.RawStream;
import io.arrowflux.handmade.Wire;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.Chunker;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Streams;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.arrow.flatbuf.CompressionType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Valid input that our own encoder never writes. */
class ProducerQuirksTest {
  static Stream<Arguments> quirks() {
    return Stream.of(
        quirk("big-endian", RawStream::toBigEndian),
        quirk("V4, where unions have a validity buffer", RawStream::toV4),
        quirk("framing from before 0.15", raw -> raw.toV4().legacyFraming = true),
        quirk("all of those, compressed", ProducerQuirksTest::oldAndCompressed),
        quirk("buffers 8 bytes off, amid rubbish", raw -> raw.batches.forEach(b -> b.gap = 8)),
        quirk("buffers not aligned at all", raw -> raw.batches.forEach(b -> b.gap = 3)),
        quirk("no offsets for no rows", ProducerQuirksTest::dropEmptyOffsets),
        quirk("offsets that do not start at 0", ProducerQuirksTest::shiftOffsets),
        quirk("lengths that include padding", ProducerQuirksTest::padBuffers),
        quirk("empty buffers at any offset", ProducerQuirksTest::misplaceEmptyBuffers));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("quirks")
  void readsEveryTypeTheSameDespite(String quirk, Consumer<RawStream> apply) {
    for (Sample sample : Samples.ALL) {
      RawStream raw = RawStream.of(sample.encode());
      apply.accept(raw);

      assertThat(Outcome.of(raw.bytes(), Streams.STRICT).rows())
          .as("%s: %s", quirk, sample.schema())
          .isEqualTo(sample.rows());
    }
  }

  @Test
  void readsNullCountsThatWereNotCounted() {
    for (Sample sample : Samples.ALL) {
      RawStream raw = RawStream.of(sample.encode());
      raw.batches.forEach(b -> b.nodes.replaceAll(node -> new RawBatch.Node(node.length(), -1)));

      assertThat(Outcome.of(raw.bytes()).rows()).isEqualTo(sample.rows());
    }
  }

  @ParameterizedTest
  @EnumSource
  void readsTheOldFramingCutAnywhere(Chunker chunker) {
    RawStream raw = RawStream.of(Column.of(DataType.UTF8, "a", null, "b")).toV4();
    raw.legacyFraming = true;

    assertThat(Outcome.of(ArrowFlux.decode(chunker.cut(raw.bytes()))).values())
        .containsExactly("a", null, "b");
  }

  @Test
  void takesTheOldEndMarkerAfterNewMessagesButNotZerosForAMarker() {
    byte[] stream = Streams.encode(Streams.numbers(0, 1), Streams.numbers(1, 1));
    byte[] oldEnd = Streams.concat(Arrays.copyOf(stream, stream.length - 8), Wire.ints(0));
    assertThat(Outcome.of(oldEnd).values()).containsExactly(0L, 1L);

    Wire.view(stream).putInt((int) Streams.frames(stream).get(2).offset(), 0);
    Outcome.of(stream).assertRefusedAfter(1, MALFORMED, "after the end marker");
    Outcome.of(stream, DecodeOptions.defaults().withStopAtEndMarker(true))
        .assertRefusedAfter(1, NOT_ARROW);
  }

  @Test
  void aNullColumnTakesNoBuffers() {
    RawBatch batch = RawBatch.of(2, Wire.longs(7, 8));
    batch.nodes.add(0, new RawBatch.Node(2, 0));
    Schema schema = Schema.of(Field.nullable("none", DataType.NULL), Streams.NUMBERS.field(0));

    assertThat(Outcome.of(new RawStream(schema, batch).bytes()).rows())
        .containsExactly(Arrays.asList(null, 7L), Arrays.asList(null, 8L));
  }

  @Test
  void anEmptyBatchDoesNotEndTheStream() {
    RecordBatch none = Streams.numbers(0, 0);
    byte[] stream = Streams.encode(none, Streams.numbers(0, 2), none, none, Streams.numbers(2, 1));

    assertThat(Outcome.of(stream).batches())
        .extracting(RecordBatch::rowCount)
        .containsExactly(0, 2, 0, 0, 1);
  }

  @Test
  void keepsMetadataInOrderAndByteForByteAtEveryLevel() {
    byte[] binary = {(byte) 0xff, 0, (byte) 0xc0};
    Metadata odd =
        Metadata.of(
            List.of(
                new Metadata.Entry(Wire.text("z"), binary),
                new Metadata.Entry(binary, new byte[0]),
                new Metadata.Entry(Wire.text("z"), Wire.text("again")),
                new Metadata.Entry(Wire.text("ARROW:extension:name"), Wire.text("my.type"))));
    Schema schema = Schema.of(Streams.NUMBERS.field(0).withMetadata(odd)).withMetadata(odd);
    var raw = new RawStream(schema, RawBatch.of(1, Wire.longs(1)), RawBatch.of(1, Wire.longs(2)));
    raw.batches.get(0).metadata = odd;

    List<RecordBatch> batches = Streams.decode(raw.bytes());

    assertThat(batches).extracting(RecordBatch::schema).containsOnly(schema);
    assertThat(batches).extracting(RecordBatch::metadata).containsExactly(odd, Metadata.EMPTY);
  }

  @Test
  void aMapsChildrenMayHaveAnyNamesEvenTheSame() {
    DataType pair =
        DataType.structOf(Field.required("x", DataType.UTF8), Field.nullable("x", DataType.INT32));
    var type = new DataType.MapOf(Field.required("pairing", pair), false);

    Column read =
        Streams.decode(RawStream.of(Column.of(type, Map.of("k", 1))).bytes()).get(0).column(0);

    assertThat(read.type()).isEqualTo(type);
    assertThat(read.get(0)).isEqualTo(Map.of("k", 1));
  }

  @Test
  void whatLiesUnderANullMeansNothing() {
    for (DataType type :
        List.of(
            DataType.UTF8_VIEW,
            DataType.DATE64,
            new DataType.Decimal(3, 0),
            DataType.dictionaryOf(DataType.INT8, DataType.UTF8))) {
      RawStream raw = RawStream.of(Column.of(type, null, null));
      Arrays.fill(raw.lastBatch().buffers.get(1), (byte) 0x7f);

      assertThat(Outcome.of(raw.bytes(), Streams.STRICT).values()).containsExactly(null, null);
    }
  }

  private static Arguments quirk(String name, Consumer<RawStream> apply) {
    return Arguments.of(name, apply);
  }

  private static void oldAndCompressed(RawStream raw) {
    raw.toBigEndian().toV4().legacyFraming = true;
    raw.batches.forEach(
        batch -> batch.compress(CompressionType.LZ4_FRAME, Lz4Frames.LINKED::frame));
  }

  private static void dropEmptyOffsets(RawStream raw) {
    raw.arrays().stream()
        .filter(array -> array.length() == 0 && RawLayouts.offsetWidth(array.type()) > 0)
        .forEach(array -> array.setBuffer(1, new byte[0]));
  }

  private static void shiftOffsets(RawStream raw) {
    for (RawStream.Array array : raw.arrays()) {
      int width = RawLayouts.offsetWidth(array.type());
      if (width > 0 && array.type().children().isEmpty()) {
        ByteBuffer offsets = Wire.view(array.buffer(1));
        for (int at = 0; at < offsets.limit(); at += width) {
          offsets.putInt(at, offsets.getInt(at) + 4);
        }
        array.setBuffer(2, Streams.concat(Wire.ints(-1), array.buffer(2)));
      }
    }
  }

  private static void padBuffers(RawStream raw) {
    for (RawBatch batch : raw.batches) {
      batch.buffers.replaceAll(buffer -> Arrays.copyOf(buffer, (buffer.length + 63) & -64));
    }
  }

  private static void misplaceEmptyBuffers(RawStream raw) {
    UnaryOperator<RawBatch.Span> move =
        span -> span.length() == 0 ? new RawBatch.Span(-1, 0) : span;
    raw.batches.forEach(batch -> batch.spans = spans -> spans.stream().map(move).toList());
  }
}
