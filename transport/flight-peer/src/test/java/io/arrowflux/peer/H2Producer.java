package io.arrowflux.peer;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.arrow.adapter.jdbc.ArrowVectorIterator;
import org.apache.arrow.adapter.jdbc.JdbcParameterBinder;
import org.apache.arrow.adapter.jdbc.JdbcToArrow;
import org.apache.arrow.adapter.jdbc.JdbcToArrowConfig;
import org.apache.arrow.adapter.jdbc.JdbcToArrowConfigBuilder;
import org.apache.arrow.adapter.jdbc.JdbcToArrowUtils;
import org.apache.arrow.flight.CallStatus;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightEndpoint;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.PutResult;
import org.apache.arrow.flight.Result;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.flight.sql.BasicFlightSqlProducer;
import org.apache.arrow.flight.sql.impl.FlightSql;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;

/** Flight SQL in front of H2. A ticket is its command, and a statement's handle is its text. */
@SuppressWarnings("try") // its inherited close may throw anything
final class H2Producer extends BasicFlightSqlProducer {
  private static final Schema UNTOLD = new Schema(List.of());

  private final Connection database = DriverManager.getConnection("jdbc:h2:mem:db");
  private final Map<ByteString, PreparedStatement> prepared = new ConcurrentHashMap<>();

  private interface Work<T> {
    T run() throws SQLException, IOException;
  }

  H2Producer() throws SQLException {}

  @Override
  protected <T extends Message> List<FlightEndpoint> determineEndpoints(
      T request, FlightDescriptor descriptor, Schema schema) {
    return List.of(new FlightEndpoint(new Ticket(Any.pack(request).toByteArray())));
  }

  @Override
  public FlightInfo getFlightInfoStatement(
      FlightSql.CommandStatementQuery query, CallContext context, FlightDescriptor descriptor) {
    var ticket =
        FlightSql.TicketStatementQuery.newBuilder()
            .setStatementHandle(query.getQueryBytes())
            .build();
    return generateFlightInfo(ticket, descriptor, UNTOLD);
  }

  @Override
  public FlightInfo getFlightInfoPreparedStatement(
      FlightSql.CommandPreparedStatementQuery query,
      CallContext context,
      FlightDescriptor descriptor) {
    return generateFlightInfo(query, descriptor, UNTOLD);
  }

  @Override
  public void getStreamStatement(
      FlightSql.TicketStatementQuery ticket, CallContext context, ServerStreamListener out) {
    send(
        () -> database.createStatement().executeQuery(ticket.getStatementHandle().toStringUtf8()),
        out);
  }

  @Override
  public void getStreamPreparedStatement(
      FlightSql.CommandPreparedStatementQuery query,
      CallContext context,
      ServerStreamListener out) {
    send(prepared.get(query.getPreparedStatementHandle())::executeQuery, out);
  }

  @Override
  public void getStreamCatalogs(CallContext context, ServerStreamListener out) {
    send(() -> database.getMetaData().getCatalogs(), out);
  }

  @Override
  public void getStreamSchemas(
      FlightSql.CommandGetDbSchemas filter, CallContext context, ServerStreamListener out) {
    send(
        () ->
            database
                .getMetaData()
                .getSchemas(
                    filter.hasCatalog() ? filter.getCatalog() : null,
                    filter.getDbSchemaFilterPattern()),
        out);
  }

  @Override
  public void getStreamTables(
      FlightSql.CommandGetTables filter, CallContext context, ServerStreamListener out) {
    send(
        () ->
            database
                .getMetaData()
                .getTables(
                    filter.getCatalog(),
                    filter.getDbSchemaFilterPattern(),
                    filter.getTableNameFilterPattern(),
                    null),
        out);
  }

  @Override
  public void createPreparedStatement(
      FlightSql.ActionCreatePreparedStatementRequest request,
      CallContext context,
      StreamListener<Result> out) {
    PreparedStatement statement = checked(() -> database.prepareStatement(request.getQuery()));
    prepared.put(request.getQueryBytes(), statement);
    Schema parameters =
        checked(
            () ->
                JdbcToArrowUtils.jdbcToArrowSchema(
                    statement.getParameterMetaData(), JdbcToArrowUtils.getUtcCalendar()));
    var result =
        FlightSql.ActionCreatePreparedStatementResult.newBuilder()
            .setPreparedStatementHandle(request.getQueryBytes())
            .setParameterSchema(ByteString.copyFrom(parameters.serializeAsMessage()));
    out.onNext(new Result(Any.pack(result.build()).toByteArray()));
    out.onCompleted();
  }

  @Override
  public void closePreparedStatement(
      FlightSql.ActionClosePreparedStatementRequest request,
      CallContext context,
      StreamListener<Result> out) {
    Objects.requireNonNull(prepared.remove(request.getPreparedStatementHandle()));
    out.onCompleted();
  }

  @Override
  public Runnable acceptPutStatement(
      FlightSql.CommandStatementUpdate update,
      CallContext context,
      FlightStream in,
      StreamListener<PutResult> out) {
    return () ->
        report(checked(() -> database.createStatement().executeUpdate(update.getQuery())), out);
  }

  @Override
  public Runnable acceptPutPreparedStatementUpdate(
      FlightSql.CommandPreparedStatementUpdate update,
      CallContext context,
      FlightStream in,
      StreamListener<PutResult> out) {
    PreparedStatement statement = prepared.get(update.getPreparedStatementHandle());
    return () -> report(forEachRow(in, statement, statement::executeUpdate), out);
  }

  @Override
  public Runnable acceptPutPreparedStatementQuery(
      FlightSql.CommandPreparedStatementQuery query,
      CallContext context,
      FlightStream in,
      StreamListener<PutResult> out) {
    return () -> {
      forEachRow(in, prepared.get(query.getPreparedStatementHandle()), () -> 0);
      out.onCompleted();
    };
  }

  private static int forEachRow(FlightStream in, PreparedStatement statement, Work<Integer> bound) {
    return checked(
        () -> {
          int sum = 0;
          while (in.next()) {
            for (var rows = JdbcParameterBinder.builder(statement, in.getRoot()).bindAll().build();
                rows.next(); ) {
              sum += bound.run();
            }
          }
          return sum;
        });
  }

  private static void report(long count, StreamListener<PutResult> out) {
    out.onNext(
        PutResult.metadata(
            Peer.buffer(
                FlightSql.DoPutUpdateResult.newBuilder()
                    .setRecordCount(count)
                    .build()
                    .toByteArray())));
    out.onCompleted();
  }

  private static void send(Work<ResultSet> query, ServerStreamListener out) {
    JdbcToArrowConfig config =
        new JdbcToArrowConfigBuilder(Peer.MEMORY, null).setReuseVectorSchemaRoot(true).build();
    ArrowVectorIterator batches =
        checked(() -> JdbcToArrow.sqlToArrowVectorIterator(query.run(), config));
    for (boolean started = false; batches.hasNext(); started = true) {
      VectorSchemaRoot root = batches.next();
      if (!started) {
        out.start(root);
      }
      out.putNext();
    }
    out.completed();
  }

  private static <T> T checked(Work<T> work) {
    try {
      return work.run();
    } catch (SQLException | IOException e) {
      throw CallStatus.INVALID_ARGUMENT.withDescription(e.getMessage()).toRuntimeException();
    }
  }
}
