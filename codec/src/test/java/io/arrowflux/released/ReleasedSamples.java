package io.arrowflux.released;

import static io.arrowflux.schema.DataType.INT32;
import static io.arrowflux.schema.DataType.UTF8;

import io.arrowflux.ArrowMessages;
import io.arrowflux.column.BatchBuilder;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import io.arrowflux.schema.TimeUnit;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * What the files in this package's resources hold. {@link #main} wrote each folder, with the jars
 * of the release that it is named for on its class path. They are never written again.
 */
final class ReleasedSamples {
  static final Instant NOON = Instant.parse("2024-02-29T12:00:00Z");

  private static final DataType WORDS = DataType.dictionaryOf(DataType.INT8, UTF8);
  static final Schema SCHEMA =
      Schema.of(
              Field.required("id", INT32),
              Field.nullable("price", new DataType.Decimal(12, 2)),
              Field.nullable("note", UTF8),
              Field.nullable("side", WORDS),
              Field.nullable("tags", DataType.listOf(WORDS)))
          .withMetadata(Metadata.of("origin", "é"));

  /** The first is too small to shrink, so it is stored raw. The second has more words. */
  static final List<RecordBatch> BATCHES = List.of(rows(1), rows(40));

  private ReleasedSamples() {}

  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args[0]);
    for (Compression codec : Compression.values()) {
      String name = codec.name().toLowerCase(Locale.ROOT);
      EncodeOptions options = EncodeOptions.defaults().withCompression(codec);
      Files.write(folder.resolve(name + ".arrows"), whole(options));
      Files.write(folder.resolve(name + ".arrow"), whole(options.withFormat(Format.FILE)));
      Files.write(
          folder.resolve(name + ".batch"), ArrowMessages.encodeBatch(BATCHES.get(1), options));
    }
    EncodeOptions deltas = EncodeOptions.defaults().withDictionaryDeltas(true).withAlignment(8);
    Files.write(folder.resolve("deltas.arrows"), whole(deltas));
    Files.write(folder.resolve("schema.message"), ArrowMessages.encodeSchema(SCHEMA));
    Files.write(folder.resolve("lenient.arrows"), ArrowMessages.encodeStream(lenient()));
  }

  private static byte[] whole(EncodeOptions options) {
    return ArrowMessages.encodeStream(SCHEMA, BATCHES, options);
  }

  private static RecordBatch rows(int count) {
    BatchBuilder rows = RecordBatch.builder(SCHEMA);
    for (int id = 0; id < count; id++) {
      rows.addRow(
          id,
          BigDecimal.valueOf(1234 + 7L * id, 2),
          id % 5 == 1 ? null : "the same few words",
          id % 2 == 0 ? "buy" : "sell",
          List.of("tag " + id % 3));
    }
    return rows.build();
  }

  /** Zones and a map that other libraries refuse. */
  private static RecordBatch lenient() {
    var entries = DataType.structOf(Field.nullable("key", UTF8), Field.nullable("value", INT32));
    Schema schema =
        Schema.of(
            Field.nullable("z", new DataType.Timestamp(TimeUnit.SECOND, "Z")),
            Field.nullable("gmt", new DataType.Timestamp(TimeUnit.SECOND, "GMT+5")),
            Field.nullable("utc", new DataType.Timestamp(TimeUnit.SECOND, "UTC+01:00")),
            Field.nullable("map", new DataType.MapOf(Field.nullable("entries", entries), false)));
    return RecordBatch.builder(schema).addRow(NOON, NOON, NOON, Map.of("a", 1)).build();
  }
}
