package io.arrowflux.transport.resume;

import io.arrowflux.ArrowStream;
import io.arrowflux.Position;
import io.arrowflux.column.Layouts;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import java.util.Optional;

/**
 * What resuming adds to a plain Arrow stream. A download asks for a position in a header, and the
 * schema's metadata then has the position of the first row. An upload is an exchange: its schema's
 * metadata has its first row's position, and the reply counts the rows that are stored.
 */
public final class ResumeProtocol {
  public static final String POSITION_HEADER = "arrowflux-position";

  /** The milliseconds between heartbeats, which the client sends and asks for. */
  static final String HEARTBEAT_HEADER = "arrowflux-heartbeat";

  static final String POSITION = "arrowflux:position";

  /**
   * A metadata key. In an upload's schema, it holds the heartbeat interval, like {@link
   * #HEARTBEAT_HEADER}. In an empty batch, it marks the batch as a heartbeat.
   */
  static final String HEARTBEAT = "arrowflux:heartbeat";

  static final Schema ACKNOWLEDGEMENTS =
      Schema.of(Field.required("arrowflux:stored_rows", DataType.INT64));

  /**
   * The text with which a TCP server refuses a client whose greeting is late. A resuming client
   * always greets at once, so it treats this refusal as a network delay, and retries.
   */
  public static final String NO_GREETING = "no greeting with a token came in time";

  private ResumeProtocol() {}

  static Schema adding(Schema schema, String key, Object value) {
    return schema.withMetadata(schema.metadata().with(key, value.toString()));
  }

  static Optional<Position> positionIn(Schema schema) {
    return schema.metadata().get(POSITION).map(Position::parse);
  }

  static RecordBatch heartbeat(Schema schema) {
    return notice(schema, Metadata.of(HEARTBEAT, "1"));
  }

  /** An empty batch that only carries metadata. */
  static RecordBatch notice(Schema schema, Metadata metadata) {
    return RecordBatch.builder(schema).build().withMetadata(metadata);
  }

  static boolean isHeartbeat(RecordBatch batch) {
    return batch.rowCount() == 0 && batch.metadata().get(HEARTBEAT).isPresent();
  }

  /** The stream as its sender's application gave it. */
  static ArrowStream stripped(ArrowStream in) {
    Schema schema =
        in.schema()
            .withMetadata(
                Metadata.of(
                    in.schema().metadata().entries().stream()
                        .filter(
                            entry ->
                                !entry.key().equals(POSITION) && !entry.key().equals(HEARTBEAT))
                        .toList()));
    return ArrowStream.of(
        schema,
        in.batches()
            .mapNotNull(batch -> isHeartbeat(batch) ? null : Layouts.withSchema(batch, schema)));
  }
}
