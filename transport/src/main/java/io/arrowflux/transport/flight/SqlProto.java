package io.arrowflux.transport.flight;

import io.arrowflux.protobuf.ProtoWriter;
import io.arrowflux.schema.Schema;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The messages of FlightSql.proto that a client needs. Most travel in a protobuf Any. */
final class SqlProto {
  private static final String TYPE_PREFIX = "type.googleapis.com/arrow.flight.protocol.sql.";
  private static final int ANY_TYPE = 1;
  private static final int ANY_VALUE = 2;

  /** The query, the handle, the count of rows or the catalog, whichever a message has. */
  private static final int FIRST = 1;

  private static final int SCHEMA_PATTERN = 2;
  private static final int TABLE_PATTERN = 3;
  private static final int RESULT_SCHEMA = 2;
  private static final int PARAMETER_SCHEMA = 3;

  record Prepared(Payload handle, @Nullable Schema results, @Nullable Schema parameters) {}

  private SqlProto() {}

  static Payload ofText(String type, String sql) {
    return any(type, new ProtoWriter().text(FIRST, Objects.requireNonNull(sql, "sql")));
  }

  static Payload ofHandle(String type, Payload handle) {
    return any(type, new ProtoWriter().bytes(FIRST, handle.toByteBuffer()));
  }

  static Payload ofFilters(
      String type,
      @Nullable String catalog,
      @Nullable String schemaPattern,
      @Nullable String tablePattern) {
    return any(
        type,
        new ProtoWriter()
            .text(FIRST, catalog)
            .text(SCHEMA_PATTERN, schemaPattern)
            .text(TABLE_PATTERN, tablePattern));
  }

  static Prepared readPrepared(Payload any) {
    ByteBuffer result = FlightProto.readBytes(any.toByteBuffer(), ANY_VALUE);
    return new Prepared(
        FlightProto.readPayload(result, FIRST),
        FlightProto.readSchema(result, RESULT_SCHEMA),
        FlightProto.readSchema(result, PARAMETER_SCHEMA));
  }

  /** Empty if the handle stays. */
  static Payload readHandle(Payload putResult) {
    return FlightProto.readPayload(putResult.toByteBuffer(), FIRST);
  }

  static long readCount(Payload putResult) {
    return FlightProto.readNumber(putResult.toByteBuffer(), FIRST);
  }

  private static Payload any(String type, ProtoWriter value) {
    return Payload.of(
        new ProtoWriter()
            .text(ANY_TYPE, TYPE_PREFIX + type)
            .bytes(ANY_VALUE, value.toByteBuffer())
            .toByteBuffer());
  }
}
