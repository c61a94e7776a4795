package io.arrowflux.column;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.BytesBuilder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.zip.CRC32;

/** Divides a batch's rows by their keys, keeping their order within each part. */
final class Split {
  private Split() {}

  /** By each key's {@link KeyBytes}, in the order in which the keys first appear. */
  static Map<String, RecordBatch> byKey(RecordBatch batch, String... keys) {
    return split(batch, keys, key -> new String(key.toArray(), ISO_8859_1));
  }

  /** Only the parts that have rows. */
  static Map<Integer, RecordBatch> byHash(RecordBatch batch, int parts, String... keys) {
    if (parts < 1) {
      throw new IllegalArgumentException("cannot make " + parts + " partitions");
    }
    var hash = new CRC32();
    return split(
        batch,
        keys,
        key -> {
          hash.reset();
          hash.update(key.toArrayBacked());
          return (int) (hash.getValue() % parts);
        });
  }

  private static <K> Map<K, RecordBatch> split(
      RecordBatch batch, String[] keys, Function<Bytes, K> partOf) {
    if (keys.length == 0) {
      throw new IllegalArgumentException("name at least one key column");
    }
    List<Column> columns = batch.select(keys).columns();
    Map<K, IntStream.Builder> rows = new LinkedHashMap<>();
    var key = new BytesBuilder();
    for (int row = 0; row < batch.rowCount(); row++) {
      key.truncate(0);
      for (Column column : columns) {
        KeyBytes.append(column, row, key);
      }
      rows.computeIfAbsent(partOf.apply(key.snapshot()), first -> IntStream.builder()).add(row);
    }
    Map<K, RecordBatch> parts = new LinkedHashMap<>();
    rows.forEach((part, own) -> parts.put(part, batch.keep(own.build().toArray())));
    return parts;
  }
}
