package io.arrowflux.transport.flight;

import io.arrowflux.error.ArrowException;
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

  private static final int TRANSACTION = 2;
  private static final int END_ACTION = 2;
  private static final int IF_MISSING = 1;
  private static final int IF_EXISTS = 2;
  private static final int INGEST_TABLE = 2;
  private static final int INGEST_SCHEMA = 3;
  private static final int INGEST_CATALOG = 4;
  private static final int INGEST_TRANSACTION = 6;
  private static final int SCHEMA_PATTERN = 2;
  private static final int TABLE_PATTERN = 3;
  private static final int RESULT_SCHEMA = 2;
  private static final int PARAMETER_SCHEMA = 3;

  record Prepared(Payload handle, @Nullable Schema results, @Nullable Schema parameters) {}

  private SqlProto() {}

  static Payload ofText(String type, String sql, Payload transaction) {
    return any(
        type,
        new ProtoWriter()
            .text(FIRST, Objects.requireNonNull(sql, "sql"))
            .bytes(TRANSACTION, transaction.toByteBuffer()));
  }

  @SuppressWarnings("EnumOrdinal") // Flight SQL has fixed the order
  static Payload ofIngest(IngestTarget target, Payload transaction) {
    var options =
        new ProtoWriter()
            .number(IF_MISSING, target.create() ? 1 : 2)
            .number(IF_EXISTS, target.ifExists().ordinal() + 1L);
    return any(
        "CommandStatementIngest",
        new ProtoWriter()
            .message(FIRST, options.toByteBuffer())
            .text(INGEST_TABLE, target.table())
            .text(INGEST_SCHEMA, target.schema())
            .text(INGEST_CATALOG, target.catalog())
            .bytes(INGEST_TRANSACTION, transaction.toByteBuffer()));
  }

  static Payload begin() {
    return any("ActionBeginTransactionRequest", new ProtoWriter());
  }

  static Payload end(Payload transaction, boolean commit) {
    return any(
        "ActionEndTransactionRequest",
        new ProtoWriter()
            .bytes(FIRST, transaction.toByteBuffer())
            .number(END_ACTION, commit ? 1 : 2));
  }

  static Payload readTransaction(Payload any) {
    Payload id =
        FlightProto.readPayload(FlightProto.readBytes(any.toByteBuffer(), ANY_VALUE), FIRST);
    if (id.isEmpty()) { // with no id, the server would commit each statement by itself
      throw ArrowException.Kind.MALFORMED.because("the server began a transaction without an id");
    }
    return id;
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
