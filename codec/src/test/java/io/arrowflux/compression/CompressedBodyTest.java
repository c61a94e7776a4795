package io.arrowflux.compression;

import static io.arrowflux.error.ArrowException.Kind.MALFORMED;
import static io.arrowflux.error.ArrowException.Kind.UNSUPPORTED;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdOutputStream;
import io.arrowflux.ArrowFlux;
import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.handmade.Lz4Frames;
import io.arrowflux.handmade.Outcome;
import io.arrowflux.handmade.RawBatch;
import io.arrowflux.handmade.RawStream;
import io.arrowflux.handmade.Wire;
import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Metadata;
import io.arrowflux.testing.Chunker;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Streams;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.arrow.flatbuf.CompressionType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.scheduler.Schedulers;

class CompressedBodyTest {
  enum Writer {
    LZ4(CompressionType.LZ4_FRAME),
    ZSTD(CompressionType.ZSTD),
    /** With a checksum, and no size in its header. */
    ZSTD_STREAMED(CompressionType.ZSTD);

    final byte codec;

    Writer(byte codec) {
      this.codec = codec;
    }

    byte[] frame(byte[] content) {
      return switch (this) {
        case LZ4 -> Lz4Frames.LINKED.frame(content);
        case ZSTD -> Zstd.compress(content);
        case ZSTD_STREAMED -> streamed(content);
      };
    }

    private static byte[] streamed(byte[] content) {
      var frame = new ByteArrayOutputStream();
      try (var out = new ZstdOutputStream(frame).setChecksum(true)) {
        out.write(content);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return frame.toByteArray();
    }
  }

  private final RecordBatch numbers = Streams.numbers(0, 30_000);
  private final RawStream twice = RawStream.of(Streams.encode(numbers, numbers));

  @ParameterizedTest
  @EnumSource
  void readsFramesRawBuffersAndEveryFormOfAnEmptyOne(Writer writer) {
    for (int seed = 0; seed < 60; seed++) {
      Sample sample = Sample.of(seed);
      RawStream raw = RawStream.of(sample.encode());
      Random random = Sample.random(seed);
      for (RawBatch batch : raw.batches) {
        batch.codec = writer.codec;
        batch.buffers.replaceAll(buffer -> anyForm(buffer, writer, random));
      }

      assertThat(Outcome.of(raw.bytes(), Streams.STRICT).rows()).isEqualTo(sample.rows());
    }
  }

  private static byte[] anyForm(byte[] buffer, Writer writer, Random random) {
    return switch (random.nextInt(buffer.length == 0 ? 4 : 2)) {
      case 0 -> Streams.concat(Wire.longs(buffer.length), writer.frame(buffer));
      case 1 -> Streams.concat(Wire.longs(-1), buffer);
      case 2 -> Wire.longs(0);
      default -> buffer;
    };
  }

  @ParameterizedTest
  @EnumSource
  void readsABufferOfSeveralBlocks(Writer writer) {
    twice.batches.forEach(batch -> batch.compress(writer.codec, writer::frame));

    assertThat(Outcome.of(twice.bytes()).batches()).containsExactly(numbers, numbers);
  }

  @ParameterizedTest
  @CsvSource({"LZ4, lz4", "LZ4, LZ4_FRAME", "ZSTD, ZSTD"})
  void readsTheCodecThatAV4MessageNamesInItsMetadata(Writer writer, String name) {
    RawBatch last = twice.toV4().lastBatch();
    last.compress(writer.codec, writer::frame);
    last.codec = null;
    last.metadata = Metadata.of("ARROW:experimental_compression", name).with("page", "2");

    assertThat(Outcome.of(twice.bytes()).batches())
        .containsExactly(numbers, numbers.withMetadata(Metadata.of("page", "2")));
  }

  @Test
  void refusesCodecsThatItDoesNotKnow() {
    twice.lastBatch().codec = 2;
    Outcome.of(twice.bytes()).assertRefusedAfter(1, UNSUPPORTED, "codec 2");

    twice.toV4().lastBatch().codec = null;
    twice.lastBatch().metadata = Metadata.of("ARROW:experimental_compression", "snappy");
    Outcome.of(twice.bytes()).assertRefusedAfter(1, UNSUPPORTED, "snappy");
  }

  @ParameterizedTest
  @EnumSource
  void refusesAnyLengthButTheUncompressedOne(Writer writer) {
    twice.lastBatch().compress(writer.codec, writer::frame);
    byte[] values = twice.lastBatch().buffers.get(1);
    for (long length : new long[] {values.length - 8, 239_999, 240_001, 0, -2, Long.MIN_VALUE}) {
      Wire.view(values).putLong(length);

      Outcome.of(twice.bytes()).assertRefusedAfter(1, MALFORMED, "length", "field \"n\"");
    }
  }

  @ParameterizedTest
  @EnumSource
  void refusesAFrameThatIsCutOrOfTheOtherCodec(Writer writer) {
    RawBatch last = twice.lastBatch();
    last.compress((byte) (1 - writer.codec), writer::frame);
    Outcome.of(twice.bytes()).assertRefusedAfter(1, MALFORMED, "corrupt", "field \"n\"");

    last.codec = writer.codec;
    last.buffers.set(1, Arrays.copyOf(last.buffers.get(1), 5000));
    Outcome.of(twice.bytes()).assertRefusedAfter(1, MALFORMED, "corrupt");

    last.buffers.set(1, new byte[7]);
    Outcome.of(twice.bytes()).assertRefusedAfter(1, MALFORMED, "no room for its length");
  }

  @ParameterizedTest
  @EnumSource(names = {"LZ4", "ZSTD"})
  void readsTheMostCompressibleDataThereIs(Compression compression) {
    RecordBatch zeros = Streams.batchOf(Column.of(DataType.BINARY, (Object) new byte[8 << 20]));
    byte[] stream = Streams.encode(EncodeOptions.defaults().withCompression(compression), zeros);

    assertThat(stream.length).isLessThan(50_000);
    assertThat(Outcome.of(stream).batches()).containsExactly(zeros);
  }

  @Test
  void checksALargeBodyOnTheSchedulerEvenIfAllOfItIsStoredRaw() {
    RawBatch raw = RawBatch.of(1 << 21, Streams.concat(Wire.longs(-1), new byte[16 << 20]));
    raw.codec = CompressionType.LZ4_FRAME;
    var handedOver = new AtomicInteger();
    DecodeOptions counting =
        DecodeOptions.defaults()
            .withScheduler(
                Schedulers.fromExecutor(
                    task -> {
                      handedOver.incrementAndGet();
                      Schedulers.parallel().schedule(task);
                    }));
    byte[] stream = new RawStream(Streams.NUMBERS, raw).bytes();

    assertThat(Streams.all(ArrowFlux.decode(Chunker.WHOLE.cut(stream), counting))).hasSize(1);
    assertThat(handedOver).hasPositiveValue();
  }
}
