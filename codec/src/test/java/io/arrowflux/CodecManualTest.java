package io.arrowflux;

import static io.arrowflux.testing.Streams.PATIENCE;
import static io.arrowflux.testing.Streams.all;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.column.BatchBuilder;
import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.Streams;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The examples of docs/decoding-and-encoding.md. */
class CodecManualTest {
  @Test
  void decodeAndEncode() {
    Flux<ByteBuffer> bytes = ArrowFlux.encode(Flux.just(quotes()));

    Flux<RecordBatch> batches = ArrowFlux.decode(bytes);
    Flux<ByteBuffer> symbols = ArrowFlux.decode(bytes, in -> ArrowFlux.encode(in.select("sym")));

    assertThat(all(batches)).containsExactly(quotes());
    assertThat(all(ArrowFlux.decode(symbols))).containsExactly(quotes().select("sym"));
  }

  @Test
  void paths(@TempDir Path folder) throws IOException {
    Path source = Files.write(folder.resolve("in.arrows"), Streams.encode(quotes()));
    Path target = folder.resolve("out.arrow");

    EncodeOptions zstdFile =
        EncodeOptions.defaults().withFormat(Format.FILE).withCompression(Compression.ZSTD);
    Mono<Void> done = ArrowFlux.read(source, in -> ArrowFlux.write(target, in, zstdFile)).then();

    done.block(PATIENCE);
    assertThat(all(ArrowFlux.read(target))).containsExactly(quotes());
  }

  @Test
  void columns() {
    RecordBatch batch = quotes();

    Column bid = batch.column("bid");
    double total = 0;
    for (int row = 0; row < batch.rowCount(); row++) {
      total += bid.isNull(row) ? 0 : bid.getDouble(row);
    }

    assertThat(total).isEqualTo(101.5);
  }

  @Test
  void builders() {
    Schema schema = schema();

    BatchBuilder builder = RecordBatch.builder(schema);
    builder.column("sym").append("ABC");
    builder.column("bid").appendDouble(101.5);
    builder.column("sizes").child(0).appendLong(100).appendLong(250);
    builder.column("sizes").endValue();
    RecordBatch batch = builder.build();

    assertThat(batch).isEqualTo(quotes().slice(0, 1));
  }

  private static Schema schema() {
    Schema schema =
        Schema.of(
            Field.required("sym", DataType.dictionaryOf(DataType.INT16, DataType.UTF8)),
            Field.nullable("bid", DataType.FLOAT64),
            Field.nullable("sizes", DataType.listOf(DataType.INT32)));
    return schema;
  }

  private static RecordBatch quotes() {
    Schema schema = schema();
    RecordBatch batch =
        RecordBatch.builder(schema)
            .addRow("ABC", 101.5, List.of(100, 250))
            .addRow("XYZ", null, List.of())
            .build();
    return batch;
  }
}
