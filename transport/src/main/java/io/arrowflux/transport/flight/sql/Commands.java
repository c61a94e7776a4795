package io.arrowflux.transport.flight.sql;

import io.arrowflux.ArrowMessages;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.protobuf.ProtoWriter;
import io.arrowflux.schema.Schema;
import io.arrowflux.sql.SqlDescription;
import io.arrowflux.sql.session.Statements;
import io.arrowflux.transport.flight.ActionType;
import io.arrowflux.transport.flight.FlightCall;
import io.arrowflux.transport.flight.FlightData;
import io.arrowflux.transport.flight.FlightDescriptor;
import io.arrowflux.transport.flight.FlightEndpoint;
import io.arrowflux.transport.flight.FlightException;
import io.arrowflux.transport.flight.FlightInfo;
import io.arrowflux.transport.flight.FlightService;
import io.arrowflux.transport.flight.FlightStatus;
import io.arrowflux.transport.flight.IngestTarget;
import io.arrowflux.transport.flight.Payload;
import io.arrowflux.transport.signal.QuietSubscriber;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.function.Tuple2;

/**
 * Turns Flight's calls into those of a {@link FlightSqlService}. A statement runs once for each
 * GetFlightInfo.
 */
final class Commands implements FlightService {
  static final Duration LIFE_OF_A_STATEMENT = Duration.ofHours(1);
  private static final Pattern MARKER = Pattern.compile("\\?|\\$\\d");

  /** The SQL text or the handle, whichever a message has. */
  private static final int FIRST = 1;

  private static final int TRANSACTION = 2;
  private static final int END_ACTION = 2;
  private static final int COMMIT = 1;
  private static final int RESULT_SCHEMA = 2;
  private static final int PARAMETER_SCHEMA = 3;
  private static final int IS_UPDATE = 4;
  private static final int INGEST_OPTIONS = 1;
  private static final int INGEST_TABLE = 2;
  private static final int INGEST_SCHEMA = 3;
  private static final int INGEST_CATALOG = 4;
  private static final int INGEST_TEMPORARY = 5;
  private static final int INGEST_TRANSACTION = 6;
  private static final int INFO_ENDPOINT = 3;
  private static final int CANCELLED = 1;
  private static final int NOT_CANCELLABLE = 3;

  /**
   * @param results those that were opened in it, and end with it
   */
  private record Transaction(
      FlightSqlService.Transaction own, Set<Handles.Handle<Result>> results) {}

  private record Result(OpenResult rows, String transaction) {}

  private record Started(Schema schema, Handles.Handle<Result> result) {}

  /**
   * @param early the run that told its schema, which stands for its first
   */
  private record Prepared(
      String sql,
      String transaction,
      AtomicReference<@Nullable RecordBatch> parameters,
      AtomicReference<@Nullable Started> early) {}

  private final FlightSqlService service;
  private final Duration maxIdle;
  private final Handles handles = new Handles();
  private final Sessions sessions;

  Commands(FlightSqlService service, Duration maxIdle) {
    this.service = service;
    this.maxIdle = maxIdle;
    sessions = new Sessions(handles, service);
  }

  /** Clients shake hands whenever they have credentials, and give up if that is refused. */
  @Override
  public Flux<Payload> handshake(FlightCall call, Flux<Payload> in) {
    return call.user().isPresent() ? FlightService.super.handshake(call, in) : Flux.empty();
  }

  @Override
  public Mono<FlightInfo> getFlightInfo(FlightCall call, FlightDescriptor descriptor) {
    Request command = Request.of(descriptor.command());
    Mono<Started> started =
        switch (command.type()) {
          case "CommandStatementQuery" ->
              start(call, command.textOrEmpty(FIRST), null, command.textOrEmpty(TRANSACTION));
          case "CommandPreparedStatementQuery" -> start(call, prepared(call, command).value);
          default -> Mono.empty();
        };
    return started
        .map(
            query ->
                info(
                    descriptor,
                    query.schema,
                    Request.any(
                        "TicketStatementQuery", new ProtoWriter().text(FIRST, query.result.name))))
        .switchIfEmpty(
            Mono.fromSupplier(
                () ->
                    info(
                        descriptor,
                        listing(call, command).schema(),
                        Objects.requireNonNull(descriptor.command()))));
  }

  @Override
  public Mono<Schema> getSchema(FlightCall call, FlightDescriptor descriptor) {
    Request command = Request.of(descriptor.command());
    if (!command.type().endsWith("StatementQuery")) {
      return Mono.just(listing(call, command).schema());
    }
    Prepared known = command.type().contains("Prepared") ? prepared(call, command).value : null;
    String sql = known == null ? command.textOrEmpty(FIRST) : known.sql;
    return within(
            call,
            known == null ? command.textOrEmpty(TRANSACTION) : known.transaction,
            in -> service.describe(in, sql))
        .map(description -> PlainLayouts.of(description.result()))
        .switchIfEmpty(
            Mono.error(
                () ->
                    FlightStatus.UNIMPLEMENTED.because(
                        "this server knows a query's columns only by running it")));
  }

  @Override
  public Flux<FlightData> doGet(FlightCall call, Payload ticket) {
    call.sendUncompressed();
    Request command = Request.of(ticket);
    if (!command.type().equals("TicketStatementQuery")) {
      return listing(call, command).rows().map(FlightData::of).flux();
    }
    Handles.Handle<Result> handle =
        handles.get(call, command.textOrEmpty(FIRST), Result.class, "result");
    Flux<FlightData> rows =
        handle.during(handle.value.rows.read()).doFinally(signal -> handle.close());
    return handles
        .find(call, handle.value.transaction, Transaction.class)
        .map(open -> open.during(rows))
        .orElse(rows);
  }

  @Override
  public Flux<Payload> doPut(FlightCall call, FlightDescriptor descriptor, Flux<FlightData> in) {
    Request command = Request.of(descriptor.command());
    Mono<Long> count =
        switch (command.type()) {
          case "CommandStatementUpdate" ->
              within(
                  call,
                  command.textOrEmpty(TRANSACTION),
                  sql -> service.update(sql, command.textOrEmpty(FIRST), null));
          case "CommandPreparedStatementUpdate" -> update(call, prepared(call, command).value, in);
          case "CommandStatementIngest" -> {
            IngestTarget target = targetOf(command);
            yield within(
                call,
                command.textOrEmpty(INGEST_TRANSACTION),
                sql ->
                    FlightData.read(in, rows -> service.ingest(sql, target, rows)).singleOrEmpty());
          }
          case "CommandPreparedStatementQuery" ->
              bind(prepared(call, command), in).then(Mono.empty());
          default -> throw unknown(command);
        };
    return count
        .map(rows -> Payload.of(new ProtoWriter().presentNumber(FIRST, rows).toByteBuffer()))
        .flux();
  }

  @Override
  public Flux<Payload> doAction(FlightCall call, String type, Payload body) {
    return Flux.from(
        switch (type) {
          case "CreatePreparedStatement" -> prepare(call, Request.of(body));
          case "ClosePreparedStatement" ->
              Mono.<Payload>fromRunnable(
                  () ->
                      handles
                          .find(call, Request.of(body).textOrEmpty(FIRST), Prepared.class)
                          .ifPresent(Commands::close));
          case "BeginTransaction" -> begin(call);
          case "EndTransaction" -> end(call, Request.of(body)).then(Mono.<Payload>empty());
          case "CancelFlightInfo" -> Mono.just(cancel(call, Request.plain(body).nested(FIRST)));
          case "SetSessionOptions" -> Mono.just(sessions.set(call, Request.plain(body)));
          case "GetSessionOptions" -> Mono.just(sessions.get(call));
          case "CloseSession" -> Mono.just(sessions.close(call));
          default -> throw FlightStatus.UNIMPLEMENTED.because("this server has no action " + type);
        });
  }

  @Override
  public Flux<ActionType> listActions(FlightCall call) {
    return Flux.just(
            "CreatePreparedStatement",
            "ClosePreparedStatement",
            "BeginTransaction",
            "EndTransaction",
            "CancelFlightInfo",
            "SetSessionOptions",
            "GetSessionOptions",
            "CloseSession")
        .map(type -> new ActionType(type, "As Flight SQL defines it"));
  }

  private Mono<Started> start(FlightCall call, Prepared statement) {
    Started early = statement.early.getAndSet(null);
    if (early != null && statement.parameters.get() != null) {
      early.result.close(); // it ran without them
    }
    return early != null && handles.find(call, early.result.name, Result.class).isPresent()
        ? Mono.just(early)
        : start(call, statement.sql, statement.parameters.get(), statement.transaction);
  }

  private Mono<Started> start(
      FlightCall call, String sql, @Nullable RecordBatch parameters, String transaction) {
    return within(
        call,
        transaction,
        in -> {
          Set<Handles.Handle<Result>> siblings =
              handles
                  .find(call, transaction, Transaction.class)
                  .map(open -> open.value.results)
                  .orElseGet(HashSet::new);
          Handles.Handle<Result> handle =
              handles.add(
                  call,
                  new Result(new OpenResult(), transaction),
                  maxIdle,
                  result -> {
                    result.rows.cancel();
                    siblings.removeIf(each -> each.value.equals(result));
                  });
          siblings.add(handle);
          return handle
              .during(
                  Mono.defer(
                      () -> handle.value.rows.start(call, service.query(in, sql, parameters))))
              .single()
              .map(schema -> new Started(schema, handle))
              .doOnError(failure -> handle.close())
              .doOnCancel(handle::close);
        });
  }

  /**
   * Without a result's schema, JDBC's driver would run the statement twice: as an update, and as a
   * query.
   */
  private Mono<Payload> prepare(FlightCall call, Request request) {
    var statement =
        new Prepared(
            request.textOrEmpty(FIRST),
            request.textOrEmpty(TRANSACTION),
            new AtomicReference<>(),
            new AtomicReference<>());
    Mono<SqlDescription> byRunning =
        Mono.defer(
                () ->
                    Statements.onlyReads(statement.sql) && !MARKER.matcher(statement.sql).find()
                        ? start(call, statement.sql, null, statement.transaction)
                        : Mono.empty())
            .doOnNext(statement.early::set)
            .map(started -> new SqlDescription(started.schema, Schema.of()));
    return within(call, statement.transaction, in -> service.describe(in, statement.sql))
        .switchIfEmpty(byRunning)
        .singleOptional()
        .map(
            description -> {
              Handles.Handle<Prepared> handle =
                  handles.add(call, statement, LIFE_OF_A_STATEMENT, null);
              try {
                handle.resize(statement.sql.length());
              } catch (FlightException full) {
                close(handle);
                throw full;
              }
              var result = new ProtoWriter().text(FIRST, handle.name);
              description.ifPresent(
                  known ->
                      result
                          .bytes(RESULT_SCHEMA, bytesOf(known.result()))
                          .bytes(
                              PARAMETER_SCHEMA,
                              bytesOf(PlainLayouts.ofParameters(known.parameters())))
                          .presentNumber(IS_UPDATE, known.result().fields().isEmpty() ? 1 : 0));
              return Request.any("ActionCreatePreparedStatementResult", result);
            });
  }

  private static Mono<Void> bind(Handles.Handle<Prepared> handle, Flux<FlightData> in) {
    var size = new AtomicLong(handle.value.sql.length());
    return in.mapNotNull(FlightData::batch)
        .doOnNext(
            batch ->
                handle.resize(
                    size.addAndGet(batch.byteSize() + batch.schema().fields().size() + 1)))
        .map(RecordBatch::copy)
        .collectList()
        .doOnNext(
            batches ->
                handle.value.parameters.set(
                    batches.isEmpty() || batches.get(0).columns().isEmpty()
                        ? null
                        : RecordBatch.concat(batches)))
        .then();
  }

  /** A statement without parameters comes with an empty schema, or with none. */
  private Mono<Long> update(FlightCall call, Prepared statement, Flux<FlightData> in) {
    if (statement.early.get() != null) {
      throw FlightStatus.INVALID_ARGUMENT.because(
          "the statement is a query, and has been started as one");
    }
    return within(
        call,
        statement.transaction,
        sql ->
            FlightData.read(
                    in.concatWithValues(FlightData.of(Schema.of()))
                        .index()
                        .filter(each -> each.getT1() == 0 || each.getT2().batch() != null)
                        .map(Tuple2::getT2),
                    rows ->
                        service.update(
                            sql, statement.sql, rows.schema().fields().isEmpty() ? null : rows))
                .singleOrEmpty());
  }

  private Mono<Payload> begin(FlightCall call) {
    return service
        .begin(sqlCall(call, null))
        .doOnDiscard(
            FlightSqlService.Transaction.class,
            unwanted -> QuietSubscriber.start(unwanted.end(false)))
        .flatMap(
            own -> {
              var transaction = new Transaction(own, ConcurrentHashMap.newKeySet());
              try {
                Handles.Handle<Transaction> handle =
                    handles.add(
                        call,
                        transaction,
                        maxIdle,
                        left -> QuietSubscriber.start(end(left, false)));
                return handle
                    .during(
                        Mono.just(
                            Request.any(
                                "ActionBeginTransactionResult",
                                new ProtoWriter().text(FIRST, handle.name))))
                    .single();
              } catch (FlightException full) {
                return own.end(false).then(Mono.error(full));
              }
            });
  }

  private Mono<Void> end(FlightCall call, Request request) {
    Handles.Handle<Transaction> handle =
        handles.get(call, request.textOrEmpty(FIRST), Transaction.class, "transaction");
    // Cached, so that it goes on if the client leaves.
    return handle.take()
        ? end(handle.value, request.number(END_ACTION) == COMMIT).cache()
        : Mono.error(FlightStatus.ABORTED.because("the transaction has expired"));
  }

  private static Mono<Void> end(Transaction transaction, boolean commit) {
    List.copyOf(transaction.results).forEach(Handles.Handle::close);
    return transaction.own.end(commit);
  }

  private Payload cancel(FlightCall call, Request info) {
    Request ticket =
        Request.of(Payload.of(info.nested(INFO_ENDPOINT).nested(FIRST).nested(FIRST).fields()));
    Optional<Handles.Handle<Result>> result =
        ticket.type().equals("TicketStatementQuery")
            ? handles.find(call, ticket.textOrEmpty(FIRST), Result.class)
            : Optional.empty();
    result.ifPresent(Handles.Handle::close);
    return Payload.of(
        new ProtoWriter()
            .number(FIRST, result.isPresent() ? CANCELLED : NOT_CANCELLABLE)
            .toByteBuffer());
  }

  /** Runs work in the transaction of this name, or in none for "". */
  private <T> Mono<T> within(FlightCall call, String transaction, Function<SqlCall, Mono<T>> work) {
    if (transaction.isEmpty()) {
      return Mono.defer(() -> work.apply(sqlCall(call, null)));
    }
    Handles.Handle<Transaction> handle =
        handles.get(call, transaction, Transaction.class, "transaction");
    return handle
        .during(Mono.defer(() -> work.apply(sqlCall(call, handle.value.own))))
        .singleOrEmpty();
  }

  private SqlCall sqlCall(FlightCall call, FlightSqlService.@Nullable Transaction transaction) {
    return new SqlCall(call, Optional.ofNullable(transaction), sessions.optionsOf(call));
  }

  private Catalog.Listing listing(FlightCall call, Request command) {
    return Optional.ofNullable(new Catalog(service, maxIdle).of(sqlCall(call, null), command))
        .orElseThrow(() -> unknown(command));
  }

  private Handles.Handle<Prepared> prepared(FlightCall call, Request command) {
    return handles
        .get(call, command.textOrEmpty(FIRST), Prepared.class, "prepared statement")
        .touched();
  }

  private static void close(Handles.Handle<Prepared> statement) {
    statement.close();
    Optional.ofNullable(statement.value.early.getAndSet(null))
        .ifPresent(unread -> unread.result.close());
  }

  private static IngestTarget targetOf(Request command) {
    if (command.number(INGEST_TEMPORARY) != 0) {
      throw FlightStatus.UNIMPLEMENTED.because("this server has no temporary tables");
    }
    Request options = command.nested(INGEST_OPTIONS);
    IngestTarget.IfExists ifExists =
        switch ((int) options.number(2)) {
          case 2 -> IngestTarget.IfExists.APPEND;
          case 3 -> IngestTarget.IfExists.REPLACE;
          default -> IngestTarget.IfExists.FAIL;
        };
    return new IngestTarget(
        command.text(INGEST_CATALOG),
        command.text(INGEST_SCHEMA),
        command.textOrEmpty(INGEST_TABLE),
        options.number(1) == 1,
        ifExists);
  }

  private static FlightInfo info(FlightDescriptor descriptor, Schema schema, Payload ticket) {
    return FlightInfo.of(descriptor, schema, List.of(FlightEndpoint.of(ticket)));
  }

  private static ByteBuffer bytesOf(Schema schema) {
    return ByteBuffer.wrap(ArrowMessages.encodeSchema(PlainLayouts.of(schema)));
  }

  private static FlightException unknown(Request command) {
    return FlightStatus.UNIMPLEMENTED.because("this server does not offer " + command.type());
  }
}
