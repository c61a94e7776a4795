package io.arrowflux.ipc.encode;

import static io.arrowflux.testing.Streams.batchOf;
import static io.arrowflux.testing.Streams.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowMessages;
import io.arrowflux.column.Column;
import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.Chunker;
import io.arrowflux.testing.RandomTypes;
import io.arrowflux.testing.RandomValues;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Seeded;
import io.arrowflux.testing.Streams;
import io.arrowflux.testing.Wire;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Flux;

class EncodedLayoutTest {
  @ParameterizedTest
  @CsvSource({
    "64, 0, 0",
    "64, 1, 64",
    "64, 64, 64",
    "64, 65, 128",
    "8, 1, 8",
    "8, 8, 8",
    "8, 65, 72"
  })
  void aBufferIsPaddedToTheAlignmentAndNotOneByteMore(int alignment, int length, int padded) {
    RecordBatch batch = batchOf(Column.of(DataType.INT8, Collections.nCopies(length, 1).toArray()));
    Frame frame =
        Streams.frames(Streams.encode(EncodeOptions.defaults().withAlignment(alignment), batch))
            .get(1);

    assertThat(Wire.buffers(frame)).containsExactly(new Wire.Span(0, 0), new Wire.Span(0, length));
    assertThat(frame.body().remaining()).isEqualTo(padded);
    assertThat(frame.paddingBytes()).isEqualTo(padded - length);
  }

  @Seeded
  void bodiesAndBuffersStartAlignedWithOnlyZerosBetween(long seed) {
    Random random = Sample.random(~seed);
    Sample sample = Sample.of(seed);
    EncodeOptions options = Sample.options(random);
    int alignment = options.alignment();
    List<RecordBatch> decoded = Streams.decode(sample.encode(Sample.options(random)));

    for (Frame frame :
        Streams.frames(ArrowMessages.encodeStream(sample.schema(), decoded, options)).stream()
            .filter(Wire::hasBody)
            .toList()) {
      byte[] body = Chunker.bytesOf(frame.body());
      int end = 0;
      for (Wire.Span buffer : Wire.buffers(frame)) {
        assertThat(buffer.offset()).isEqualTo(end);
        end += (buffer.length() + alignment - 1) / alignment * alignment;
        Arrays.fill(body, buffer.offset(), buffer.offset() + buffer.length(), (byte) 0);
      }
      assertThat(body).isEqualTo(new byte[end]);
      assertThat(frame.offset() % alignment).isZero();
      assertThat((8 + frame.metadata().remaining()) % alignment).isZero();
    }
  }

  static Stream<DataType> typesWithoutDictionaries() {
    return RandomTypes.everyKind().stream().filter(type -> !(type instanceof DataType.Dictionary));
  }

  @ParameterizedTest
  @MethodSource("typesWithoutDictionaries")
  void aSliceIsWrittenExactlyAsABatchOfItsRows(DataType type) {
    var random = new RandomValues(Sample.random(3));
    Object[] values =
        Stream.generate(() -> random.of(Field.nullable("", type))).limit(200).toArray();
    Column slice = Column.of(type, values).slice(101, 19);
    Column built = Column.of(type, Arrays.copyOfRange(values, 101, 120));

    // Empty list views may start anywhere, so the built rows are written as a slice too.
    Column rebuilt =
        ColumnBuilder.of(type).appendRows(built, 0, 19).appendNull().build().slice(0, 19);
    assertThat(Streams.encode(batchOf(slice)))
        .isEqualTo(Streams.encode(batchOf(rebuilt)))
        .hasSameSizeAs(Streams.encode(batchOf(built)));
  }

  @Test
  void nullSlotsAreZero() {
    Frame frame =
        Streams.frames(
                Streams.encode(
                    EncodeOptions.defaults().withAlignment(8),
                    batchOf(Column.of(DataType.INT16, -1, null, -1))))
            .get(1);

    assertThat(Chunker.bytesOf(frame.body()))
        .containsExactly(0b101, 0, 0, 0, 0, 0, 0, 0, -1, -1, 0, 0, -1, -1, 0, 0);
  }

  @Test
  void chunksAreReadOnlyAndAtMost64KiB() {
    Schema wide =
        Schema.of(
            IntStream.range(0, 3_000)
                .mapToObj(i -> Field.nullable("c" + i, DataType.INT64))
                .toList());
    for (RecordBatch batch : List.of(numbers(0, 100_001), Sample.of(1, wide, 9).batches().get(0))) {
      List<ByteBuffer> chunks = Streams.all(ArrowFlux.encode(Flux.just(batch)));
      byte[] bytes = Chunker.join(Flux.fromIterable(chunks));

      assertThat(chunks)
          .allMatch(
              chunk -> chunk.isReadOnly() && chunk.hasRemaining() && chunk.remaining() <= 65_536);
      assertThat(chunks).as("small pieces are joined").hasSizeLessThan(bytes.length / 65_536 + 10);
      assertThat(Streams.decode(bytes)).containsExactly(batch);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"LZ4", "ZSTD"})
  void aBufferThatDoesNotShrinkStillGetsAFrameOfFewMoreBytes(Compression compression) {
    byte[] noise = new byte[4096];
    new Random(1).nextBytes(noise);
    var type = new DataType.FixedSizeBinary(noise.length);
    RecordBatch batch =
        RecordBatch.builder(Schema.of(Field.required("noise", type), Field.required("zeros", type)))
            .addRow(noise, new byte[noise.length])
            .build();

    Frame frame =
        Streams.frames(Streams.encode(EncodeOptions.defaults().withCompression(compression), batch))
            .get(1);
    ByteBuffer body = frame.body().order(ByteOrder.LITTLE_ENDIAN);
    List<Wire.Span> buffers = Wire.buffers(frame);

    assertThat(buffers.get(0).length()).as("an empty buffer has no prefix").isZero();
    assertThat(body.getLong(buffers.get(1).offset())).isEqualTo(noise.length);
    assertThat(buffers.get(1).length()).isBetween(noise.length, noise.length + 32);
    assertThat(body.getLong(buffers.get(3).offset())).isEqualTo(noise.length);
    assertThat(buffers.get(3).length()).isLessThan(100);
  }
}
