package io.arrowflux.cli;

import io.arrowflux.ArrowMessages;
import io.arrowflux.column.BatchBuilder;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Small inputs for the commands. */
final class Samples {
  static final Schema SCHEMA =
      Schema.of(Field.required("id", DataType.INT32), Field.nullable("sym", DataType.UTF8));
  static final List<RecordBatch> BATCHES =
      List.of(
          RecordBatch.builder(SCHEMA).addRow(1, "A").addRow(2, null).build(),
          RecordBatch.builder(SCHEMA).addRow(3, "C").build());
  static final String JSON =
      """
      {"id":1,"sym":"A"}
      {"id":2,"sym":null}
      {"id":3,"sym":"C"}
      """;

  private static final int END_MARKER_BYTES = 8;

  private Samples() {}

  static byte[] stream() {
    return ArrowMessages.encodeStream(SCHEMA, BATCHES, EncodeOptions.defaults());
  }

  static byte[] withoutEndMarker() {
    return Arrays.copyOf(stream(), stream().length - END_MARKER_BYTES);
  }

  /** Both batches, then a server's error text. */
  static byte[] broken() {
    var bytes = new ByteArrayOutputStream();
    bytes.writeBytes(withoutEndMarker());
    bytes.writeBytes("Internal Server Error".getBytes(StandardCharsets.UTF_8));
    return bytes.toByteArray();
  }

  /** More than a pipe or a socket's buffers hold. */
  static RecordBatch large() {
    BatchBuilder rows = RecordBatch.builder(SCHEMA);
    IntStream.range(0, 50_000).forEach(id -> rows.addRow(id, "symbol " + id % 10));
    return rows.build();
  }

  static List<RecordBatch> decode(byte[] bytes) {
    return ArrowMessages.decodeStream(ByteBuffer.wrap(bytes));
  }
}
