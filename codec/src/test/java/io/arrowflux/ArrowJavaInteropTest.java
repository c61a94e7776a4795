package io.arrowflux;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.Plain;
import io.arrowflux.testing.RandomTypes;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Seeded;
import io.arrowflux.testing.Streams;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.compression.NoCompressionCodec;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.util.ByteArrayReadableSeekableByteChannel;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Arrow Java as an oracle: it reads our values, and we read what it writes of them. */
@Tag("arrow-java")
class ArrowJavaInteropTest {
  @Seeded
  void arrowJavaReadsOurValues(long seed) throws IOException {
    Sample sample = Sample.of(seed, ArrowJavaValues::supports);
    EncodeOptions options = Sample.options(Sample.random(~seed));
    List<List<Object>> rows = new ArrayList<>();
    try (var allocator = new RootAllocator();
        ArrowReader reader = open(sample.encode(options), options.format(), allocator)) {
      while (reader.loadNextBatch()) {
        rows.addAll(
            new ArrowJavaValues(reader).rows(sample.schema(), reader.getVectorSchemaRoot()));
      }
    }

    assertThat(rows)
        .isEqualTo(
            sample.batches().stream().flatMap(batch -> Plain.countedRows(batch).stream()).toList());
  }

  @Seeded
  void weReadItsStreams(long seed) throws IOException {
    // Its stream writer copies dictionaries, which it cannot do for most types.
    Sample sample =
        Sample.of(
            seed,
            type ->
                ArrowJavaValues.supports(type)
                    && !(type instanceof DataType.Dictionary encoded
                        && !List.of(DataType.UTF8, DataType.BINARY, DataType.INT32)
                            .contains(encoded.values())));
    Random random = Sample.random(~seed);
    var framing = new IpcOption(random.nextBoolean(), IpcOption.DEFAULT.metadataVersion);
    CodecType codec = Sample.pick(random, List.of(CodecType.values()));
    var theirs = new ByteArrayOutputStream();
    try (var allocator = new RootAllocator();
        ArrowReader reader = open(sample.encode(), Format.STREAM, allocator);
        var writer =
            new ArrowStreamWriter(
                reader.getVectorSchemaRoot(),
                reader,
                Channels.newChannel(theirs),
                framing,
                codec == CodecType.NO_COMPRESSION
                    ? NoCompressionCodec.Factory.INSTANCE
                    : CommonsCompressionFactory.INSTANCE,
                codec)) {
      while (reader.loadNextBatch()) {
        writer.writeBatch();
      }
    }

    assertThat(Plain.rows(Streams.decode(theirs.toByteArray()))).isEqualTo(sample.rows());
  }

  @Seeded
  void weReadItsFiles(long seed) throws IOException {
    Sample sample = Sample.of(seed, ArrowJavaValues::supports);
    byte[] ours = sample.encode(EncodeOptions.defaults().withFormat(Format.FILE));

    assertThat(Plain.rows(Streams.decode(rewrittenAsFile(ours)))).isEqualTo(sample.rows());
  }

  @Test
  void everyKindOfTypeKeepsItsParametersBothWays() throws IOException {
    Schema schema =
        Schema.of(
                RandomTypes.everyKind().stream()
                    .filter(ArrowJavaValues::supports)
                    .map(
                        type ->
                            Field.nullable(type.toString(), type)
                                .withMetadata(Metadata.of("k", "v")))
                    .toList())
            .withMetadata(Metadata.of("é", ""));
    byte[] ours = Sample.of(1, schema, 20).encode(EncodeOptions.defaults().withFormat(Format.FILE));

    assertThat(ArrowMessages.decodeSchema(ByteBuffer.wrap(rewrittenAsFile(ours))))
        .isEqualTo(schema);
  }

  private static byte[] rewrittenAsFile(byte[] file) throws IOException {
    var theirs = new ByteArrayOutputStream();
    try (var allocator = new RootAllocator();
        ArrowReader reader = open(file, Format.FILE, allocator);
        var writer =
            new ArrowFileWriter(
                reader.getVectorSchemaRoot(), reader, Channels.newChannel(theirs))) {
      while (reader.loadNextBatch()) {
        writer.writeBatch();
      }
    }
    return theirs.toByteArray();
  }

  private static ArrowReader open(byte[] bytes, Format format, BufferAllocator allocator) {
    return format == Format.FILE
        ? new ArrowFileReader(
            new ByteArrayReadableSeekableByteChannel(bytes),
            allocator,
            CommonsCompressionFactory.INSTANCE)
        : new ArrowStreamReader(
            new ByteArrayInputStream(bytes), allocator, CommonsCompressionFactory.INSTANCE);
  }
}
