package io.arrowflux.transport.flight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.transport.ArrowSource;
import io.arrowflux.transport.flight.sql.DatabaseService;
import io.arrowflux.transport.flight.sql.FlightSql;
import io.arrowflux.transport.flight.sql.FlightSqlService;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.Wire;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

class SqlServerTest extends FlightNetworkTest {
  private final JdbcDataSource database = new JdbcDataSource();
  private final List<Connection> taken = new CopyOnWriteArrayList<>();

  @BeforeEach
  void createTable() throws SQLException {
    database.setURL("jdbc:h2:mem:" + UUID.randomUUID());
    Statement admin = closing(database.getConnection()).createStatement();
    admin.execute(
        "create table t(n bigint primary key); insert into t values (1), (2); create sequence runs");
  }

  @Test
  void namedStreamsAreTables() {
    FlightSqlService tables = FlightSqlService.ofTables(Map.of("trades", Batches.stream(BATCHES)));
    FlightSqlClient sql = serving(FlightSql.of(tables)).sql();

    assertThat(all(sql.query("SELECT * FROM Trades", ArrowStream::batches))).isEqualTo(BATCHES);
    assertThat(all(sql.tables(null, null, "tr%")).get(0).column("table_name").get(0))
        .isEqualTo("trades");
    failure(sql.query("select * from absent", ArrowStream::batches), FlightStatus.NOT_FOUND);
    failure(sql.update("drop table trades"), FlightStatus.UNIMPLEMENTED);
  }

  @Test
  void aFunctionRunsOnceAndAnswersInPlainLayouts() {
    var runs = new AtomicInteger();
    RecordBatch coded =
        RecordBatch.builder(
                Schema.of(
                    Field.nullable("s", DataType.dictionaryOf(DataType.INT32, DataType.UTF8))))
            .addRow("a")
            .build();
    FlightSqlClient sql =
        serving(
                FlightSql.of(
                    FlightSqlService.ofQueries(
                        (call, text) -> {
                          runs.incrementAndGet();
                          return ArrowSource.of(ArrowStream.of(coded.schema(), Flux.just(coded)));
                        })))
            .sql();

    Column column =
        all(sql.prepare("select s", statement -> statement.query(ArrowStream::batches)))
            .get(0)
            .column(0);

    assertThat(column.type()).isEqualTo(DataType.UTF8);
    assertThat(column.get(0)).isEqualTo("a");
    assertThat(runs).hasValue(1);
  }

  @Test
  void aDatabaseTakesParametersAndRunsEachStatementOnce() {
    FlightSqlClient sql = serving(database(true)).sql();

    assertThat(
            all(
                sql.prepare(
                    "insert into t values (?)",
                    insert ->
                        insert.update(
                            ArrowStream.of(numbers().schema(), Flux.just(numbers(3, 4)))))))
        .containsExactly(2L);
    assertThat(
            first(
                sql.prepare(
                    "select count(*) from t where n > ?",
                    query -> query.query(numbers(1), ArrowStream::batches))))
        .isEqualTo(3);
    assertThat(
            first(
                sql.prepare(
                    "select next value for runs", query -> query.query(ArrowStream::batches))))
        .isEqualTo(1);
    assertThat(failure(sql.update("insert into t values (1)"), FlightStatus.FAILED_PRECONDITION))
        .hasMessageContaining("primary key");
    awaitGivenBack();
  }

  @Test
  void aTransactionIsCommittedOrUndoneWhole() {
    FlightSqlClient sql = serving(database(true)).sql();
    RecordBatch more = numbers(3, 4);
    Function<FlightSqlClient, Mono<Long>> load =
        own -> own.ingest(IngestTarget.of("t"), ArrowStream.of(more.schema(), Flux.just(more)));

    failure(
        sql.inTransaction(own -> load.apply(own).then(own.update("nonsense"))),
        FlightStatus.INVALID_ARGUMENT);
    assertThat(count(sql)).isEqualTo(2);
    assertThat(all(sql.inTransaction(load))).containsExactly(2L);
    assertThat(count(sql)).isEqualTo(4);
    awaitGivenBack();
  }

  @Test
  void byDefaultNothingIsChanged() {
    FlightSqlClient sql = serving(database(false)).sql();

    failure(sql.update("delete from t"), FlightStatus.PERMISSION_DENIED);
    failure(sql.query("drop table t", ArrowStream::batches), FlightStatus.PERMISSION_DENIED);
    failure(
        sql.query("select 1; drop table t", ArrowStream::batches), FlightStatus.INVALID_ARGUMENT);
    all(
        sql.query("select * from old table (delete from t)", ArrowStream::batches)
            .onErrorComplete());

    assertThat(count(sql)).isEqualTo(2);
  }

  @Test
  void aResultBelongsToItsUserAndExpires() {
    FlightClient anyone =
        clientOf(
            start(
                ArrowFlight.server(Wire.httpServer(), options)
                    .withAuthenticator(Mono::just)
                    .serve(database(false, Duration.ofSeconds(2)))));
    FlightClient ann = anyone.withToken("ann");
    FlightDescriptor query =
        FlightDescriptor.command(
            SqlProto.ofText("CommandStatementQuery", "select * from t", Payload.EMPTY));
    Payload ticket = all(ann.getFlightInfo(query)).get(0).endpoints().get(0).ticket();

    failure(anyone.withToken("bob").doGet(ticket), FlightStatus.NOT_FOUND);
    awaitGivenBack();
    failure(ann.doGet(ticket), FlightStatus.NOT_FOUND);
  }

  @Test
  void anAbandonedTransactionIsRolledBack() {
    FlightSqlClient sql = serving(database(true, Duration.ofSeconds(5))).sql();
    Sinks.Empty<Void> deleted = Sinks.empty();
    closing(
        sql.inTransaction(
                    own ->
                        own.update("delete from t")
                            .doOnNext(rows -> deleted.tryEmitEmpty())
                            .then(Mono.never()))
                .subscribe()
            ::dispose);
    all(deleted.asMono());

    awaitGivenBack();

    assertThat(count(sql)).isEqualTo(2);
  }

  private FlightService database(boolean writable) {
    return database(writable, Duration.ofHours(1));
  }

  private FlightService database(boolean writable, Duration maxIdle) {
    return FlightSql.of(
        DatabaseService.of(
            () -> {
              Connection made = database.getConnection();
              taken.add(made);
              return made;
            },
            writable),
        maxIdle);
  }

  private void awaitGivenBack() {
    Batches.awaitUntil(
        () ->
            taken.stream()
                .allMatch(connection -> catchThrowable(connection::getAutoCommit) != null));
  }

  private static long count(FlightSqlClient sql) {
    return first(sql.query("select count(*) from t", ArrowStream::batches));
  }

  private static long first(Flux<RecordBatch> result) {
    return all(result).get(0).column(0).getLong(0);
  }

  private static RecordBatch numbers(long... values) {
    return RecordBatch.of(Schema.of(Field.nullable("n", DataType.INT64)), Column.ofLongs(values));
  }

  @Test
  void whatCouldOutliveItsCallIsRefused() {
    FlightSqlClient sql = serving(database(true)).sql();
    ArrowStream rows = ArrowStream.of(numbers().schema(), Flux.just(numbers(3)));

    failure(sql.update("/* first */ BEGIN"), FlightStatus.INVALID_ARGUMENT);
    failure(sql.ingest(IngestTarget.of("public.t"), rows), FlightStatus.INVALID_ARGUMENT);
    failure(
        serving(database(false)).sql().prepare("commit; delete from t", any -> Mono.empty()),
        FlightStatus.INVALID_ARGUMENT);
  }

  @Test
  void preparingRunsNeitherAChangeNorAQueryWithParameters() {
    FlightSqlClient sql =
        serving(
                FlightSql.of(
                    FlightSqlService.ofQueries(
                        (call, text) -> {
                          throw new IllegalStateException("it ran");
                        })))
            .sql();

    for (String text : List.of("/* old */ delete from t", "select $1")) {
      assertThat(all(sql.prepare(text, statement -> Mono.just(text)))).containsExactly(text);
    }
  }

  @Test
  void aChangeDoesNotWaitForItsResultToBeFetched() {
    FlightClient client = serving(database(true));

    all(
        client.getFlightInfo(
            FlightDescriptor.command(
                SqlProto.ofText("CommandStatementQuery", "delete from t", Payload.EMPTY))));

    assertThat(count(client.sql())).isZero();
  }
}
