package io.arrowflux.transport.flight;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.Schema;
import io.arrowflux.transport.ArrowClient;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * A database that speaks Flight SQL. Each subscription runs its statement anew.
 *
 * <pre>{@code
 * FlightSqlClient sql = ArrowFlight.client("grpc://localhost:31337").withToken(token).sql();
 * Flux<RecordBatch> trades = sql.query("select * from trades", ArrowStream::batches);
 * }</pre>
 */
public final class FlightSqlClient {
  private final FlightClient client;

  /** Empty outside a transaction. */
  private final Payload transaction;

  FlightSqlClient(FlightClient client, Payload transaction) {
    this.transaction = transaction;
    this.client = client;
  }

  /**
   * Runs a query, and gives its whole result to a scope, which may subscribe to the batches once.
   */
  public <T> Flux<T> query(String sql, Function<ArrowStream, ? extends Publisher<T>> scope) {
    return flight(SqlProto.ofText("CommandStatementQuery", sql, transaction)).receive(scope);
  }

  /** Runs a statement that has no result, and emits how many rows it changed, or -1 if unknown. */
  public Mono<Long> update(String sql) {
    return count(
        SqlProto.ofText("CommandStatementUpdate", sql, transaction),
        Flux.just(FlightData.of(Schema.of())));
  }

  /** Prepares a statement for a scope, and closes it when the scope's result ends in any way. */
  public <T> Flux<T> prepare(String sql, Function<Prepared, ? extends Publisher<T>> scope) {
    Objects.requireNonNull(scope, "scope");
    Flux<Payload> created =
        client.doAction(
            "CreatePreparedStatement",
            SqlProto.ofText("ActionCreatePreparedStatementRequest", sql, transaction));
    return Flux.usingWhen(
        PlainMessages.one(created).map(result -> new Prepared(SqlProto.readPrepared(result))),
        scope,
        Prepared::close,
        (statement, error) -> statement.close().onErrorComplete(),
        statement -> statement.close().onErrorComplete());
  }

  /** Loads a stream into a table, and emits how many rows the server took, or -1 if unknown. */
  public Mono<Long> ingest(IngestTarget target, ArrowStream rows) {
    return count(SqlProto.ofIngest(target, transaction), FlightData.from(rows));
  }

  /**
   * Runs a scope's statements in one transaction, and emits its value once that is committed. An
   * error or a cancel rolls it back.
   */
  public <T> Mono<T> inTransaction(Function<FlightSqlClient, Mono<T>> scope) {
    Objects.requireNonNull(scope, "scope");
    Mono<Payload> begun =
        PlainMessages.one(client.doAction("BeginTransaction", SqlProto.begin()))
            .map(SqlProto::readTransaction);
    Function<Payload, Mono<Void>> rollBack =
        id -> client.doAction("EndTransaction", SqlProto.end(id, false)).then().onErrorComplete();
    return Mono.usingWhen(
        begun,
        id ->
            scope
                .apply(new FlightSqlClient(client, id))
                .singleOptional()
                .delayUntil(result -> client.doAction("EndTransaction", SqlProto.end(id, true)))
                .flatMap(Mono::justOrEmpty),
        id -> Mono.empty(),
        (id, error) -> rollBack.apply(id),
        rollBack);
  }

  /** The catalogs, in the column {@code catalog_name}. */
  public Flux<RecordBatch> catalogs() {
    return flight(SqlProto.ofFilters("CommandGetCatalogs", null, null, null)).receive();
  }

  /** The schemas. A pattern is as for LIKE, and null filters nothing. */
  public Flux<RecordBatch> schemas(@Nullable String catalog, @Nullable String schemaPattern) {
    return flight(SqlProto.ofFilters("CommandGetDbSchemas", catalog, schemaPattern, null))
        .receive();
  }

  /** The tables and views. A pattern is as for LIKE, and null filters nothing. */
  public Flux<RecordBatch> tables(
      @Nullable String catalog, @Nullable String schemaPattern, @Nullable String tablePattern) {
    return flight(SqlProto.ofFilters("CommandGetTables", catalog, schemaPattern, tablePattern))
        .receive();
  }

  private ArrowClient flight(Payload command) {
    return client.flight(FlightDescriptor.command(command));
  }

  /** Sums the row counts, because some servers report one for each batch of parameters. */
  private Mono<Long> count(Payload command, Flux<FlightData> parameters) {
    return client
        .doPut(FlightDescriptor.command(command), parameters)
        .map(SqlProto::readCount)
        .reduce((sum, count) -> sum < 0 || count < 0 ? -1 : sum + count)
        .defaultIfEmpty(-1L);
  }

  /**
   * A statement on the server. Its runs must not overlap, since the server keeps its parameters.
   */
  public final class Prepared {
    private static final String QUERY = "CommandPreparedStatementQuery";

    private final SqlProto.Prepared created;

    /** A stateless server returns a new handle each time parameters are bound. */
    private volatile Payload handle;

    private Prepared(SqlProto.Prepared created) {
      this.created = created;
      handle = created.handle();
    }

    /** The parameters' types, if the server tells them. */
    public Optional<Schema> parameterSchema() {
      return Optional.ofNullable(created.parameters());
    }

    /** The result's schema, if the server tells it. */
    public Optional<Schema> resultSchema() {
      return Optional.ofNullable(created.results());
    }

    /** Runs a query that has no parameters. */
    public <T> Flux<T> query(Function<ArrowStream, ? extends Publisher<T>> scope) {
      return Flux.defer(() -> flight(SqlProto.ofHandle(QUERY, handle)).receive(scope));
    }

    /** Runs a query with parameters: a column for each, and usually one row. */
    public <T> Flux<T> query(
        RecordBatch parameters, Function<ArrowStream, ? extends Publisher<T>> scope) {
      return Flux.defer(
              () ->
                  client.doPut(
                      FlightDescriptor.command(SqlProto.ofHandle(QUERY, handle)),
                      Mono.just(FlightData.of(parameters))))
          .map(SqlProto::readHandle)
          .filter(renewed -> !renewed.isEmpty())
          .doOnNext(renewed -> handle = renewed)
          .thenMany(query(scope));
    }

    /** Runs the statement for each row, and emits how many rows that changed, or -1 if unknown. */
    public Mono<Long> update(ArrowStream parameters) {
      return Mono.defer(
          () ->
              count(
                  SqlProto.ofHandle("CommandPreparedStatementUpdate", handle),
                  FlightData.from(parameters)));
    }

    private Mono<Void> close() {
      return client
          .doAction(
              "ClosePreparedStatement",
              SqlProto.ofHandle("ActionClosePreparedStatementRequest", handle))
          .then();
    }
  }
}
