package io.arrowflux.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.jdbc.ArrowJdbc;
import io.arrowflux.sql.session.Statements;
import io.arrowflux.testing.Streams;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.transaction.support.TransactionTemplate;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

@Timeout(60)
class TransactionTest {
  private static final String RETURNING = "postgresql duckdb sqlite mariadb";

  @On(RETURNING)
  void aChangeIsUndoneIfItsReaderFails(Db db) throws Exception {
    db.run("create table t(n bigint)", "insert into t values (1), (2)");

    assertThatThrownBy(
            db.query("delete from t returning n")
                    .open(in -> in.batches().then(Mono.error(new IllegalStateException())))
                ::blockLast)
        .isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(
            db.query("delete from t returning n")
                    .withMaxRows(1)
                    .batches()
                    .map(batch -> batch.column("absent"))
                ::blockLast)
        .isInstanceOf(ArrowException.class);

    db.awaitClosed();
    assertThat(db.count("t")).isEqualTo(2);
  }

  @On(RETURNING)
  void aChangeIsCommittedBeforeItsLastBatchIsSeen(Db db) throws Exception {
    db.run("create table t(n bigint)");
    SqlQuery insert = db.query("insert into t values (1) returning n").withMaxRows(1);

    for (int run = 1; run <= 20; run++) {
      insert.batches().next().block();
      insert.open(in -> in.batches().next()).next().block();
      assertThat(db.count("t")).isEqualTo(2L * run);
    }
  }

  @On("postgresql")
  void aFailedCommitIsTheResult(Db db) throws Exception {
    db.run("create table t(n bigint unique deferrable initially deferred)");
    RecordBatch twice = RecordBatch.concat(List.of(Streams.numbers(0, 1), Streams.numbers(0, 1)));

    assertThatThrownBy(
            db.query("insert into t values (1), (1) returning n").batches().next()::block)
        .hasMessageContaining("duplicate key");
    assertThatThrownBy(() -> db.insert("t", twice)).hasMessageContaining("duplicate key");
  }

  @On(r2dbc = false)
  void anInsertEndsBeforeItsErrorSoTheCallersRollbackUndoesAll(Db db) throws Exception {
    db.run("create table t(n bigint)");
    RecordBatch batch = Streams.numbers(0, 70_000);
    ArrowStream failing =
        ArrowStream.of(
            batch.schema(), Flux.just(batch).concatWith(Mono.error(new IllegalStateException())));
    db.admin.setAutoCommit(false);

    assertThatThrownBy(ArrowJdbc.insert(db.admin, "t", failing)::block)
        .isInstanceOf(IllegalStateException.class);
    db.admin.rollback();
    db.admin.setAutoCommit(true);

    Thread.sleep(100);
    assertThat(db.count("t")).isZero();
  }

  @On(r2dbc = false)
  void anInsertInAutocommitIsWholeOrNothing(Db db) throws Exception {
    db.run("create table t(n bigint check (n < 69999))");
    RecordBatch batch = Streams.numbers(0, 70_000);

    assertThatThrownBy(
            ArrowJdbc.insert(db.admin, "t", ArrowStream.of(batch.schema(), Flux.just(batch)))
                ::block)
        .hasCauseInstanceOf(SQLException.class);

    assertThat(db.admin.getAutoCommit()).isTrue();
    assertThat(db.count("t")).isZero();
  }

  @Test
  void aRoutingSourceChoosesByTheSubscribersThread() throws Exception {
    var tenant = new InheritableThreadLocal<String>();
    try (Db a = tenant("a");
        Db b = tenant("b")) {
      var springs =
          new AbstractRoutingDataSource() {
            @Override
            protected Object determineCurrentLookupKey() {
              return tenant.get();
            }
          };
      springs.setTargetDataSources(Map.of("a", a.source, "b", b.source));
      springs.afterPropertiesSet();
      var own =
          new DelegatingDataSource() {
            @Override
            public Connection getConnection() throws SQLException {
              return (tenant.get().equals("a") ? a : b).source.getConnection();
            }
          };

      for (String name : List.of("a", "b", "a", "b")) {
        tenant.set(name);
        Mono<String> onEventLoop =
            Mono.defer(
                () -> {
                  tenant.set(name);
                  return nameIn(springs);
                });
        assertThat(nameIn(own).block()).isEqualTo(name);
        assertThat(nameIn(springs).block()).isEqualTo(name);
        assertThat(onEventLoop.subscribeOn(Schedulers.parallel()).block()).isEqualTo(name);
      }
    }
  }

  @On("h2 postgresql mariadb")
  void springsTransactionHoldsQueriesAndInserts(Db db) throws Exception {
    db.run("create table t(n bigint)");
    RecordBatch batch = Streams.numbers(0, 3);
    Mono<Long> seen =
        db.insert("t", ArrowStream.of(batch.schema(), Flux.just(batch)), InsertOptions.defaults())
            .then(db.query("select count(*) from t").batches().single())
            .map(counted -> counted.column(0).getLong(0));

    for (boolean commit : List.of(false, true)) {
      long rows =
          db.isReactive()
              ? TransactionalOperator.create(new R2dbcTransactionManager(db.factory))
                  .execute(status -> seen.doOnNext(any -> rollBackUnless(commit, status)))
                  .blockLast()
              : new TransactionTemplate(new JdbcTransactionManager(db.source))
                  .execute(
                      status -> {
                        rollBackUnless(commit, status);
                        return seen.block();
                      });

      assertThat(rows).isEqualTo(3);
      assertThat(db.count("t")).isEqualTo(commit ? 3 : 0);
      assertThat(db.open).hasValue(0);
    }
  }

  private static void rollBackUnless(boolean commit, TransactionExecution status) {
    if (!commit) {
      status.setRollbackOnly();
    }
  }

  private static Db tenant(String name) throws SQLException {
    Db db = Db.of("h2", false).findFirst().orElseThrow();
    db.run("create table tenant as select '" + name + "'");
    return db;
  }

  private static Mono<String> nameIn(DataSource source) {
    return ArrowJdbc.query(source, "select * from tenant")
        .batches()
        .single()
        .map(batch -> batch.column(0).getString(0));
  }

  @On(value = "postgresql", r2dbc = false)
  void twoQueriesAtOnceLeaveTheCallersTransactionAlive(Db db) throws Exception {
    db.run("create table t(n bigint)");
    db.admin.setAutoCommit(false);
    db.run("insert into t values (1)");
    Mono<Long> batches =
        ArrowJdbc.query(db.admin, db.series(5_000)).withMaxRows(10).batches().count();

    Mono.zip(batches, batches).block();
    db.admin.commit();

    assertThat(db.count("t")).isEqualTo(1);
  }

  @On(value = "postgresql", r2dbc = false)
  void insertsWithinAQueryInAutocommitAreEachWholeOrNothing(Db db) throws Exception {
    db.run("create table t(n bigint check (n < 150000))");
    SqlQuery query = ArrowJdbc.query(db.admin, "select generate_series(1, 200000)::bigint n");

    query.open(in -> ArrowJdbc.insert(db.admin, "t", in).onErrorReturn(-1L)).blockLast();
    assertThat(db.count("t")).isZero();

    query
        .batches()
        .concatMap(
            batch ->
                ArrowJdbc.insert(db.admin, "t", ArrowStream.of(batch.schema(), Flux.just(batch))))
        .take(3)
        .blockLast();
    assertThat(db.count("t")).isEqualTo(3 * 8192);
    assertThat(db.admin.getAutoCommit()).isTrue();
  }

  @On(value = "postgresql", r2dbc = false)
  void aFailureAmongTheRowsIsReportedAsItselfInTheCallersTransaction(Db db) throws Exception {
    db.admin.setAutoCommit(false);
    for (int row : new int[] {5, 100, 8193, 20_000}) {
      String sql = "select 1 / (%d - i) from generate_series(1, 30000) i".formatted(row);

      assertThatThrownBy(ArrowJdbc.query(db.admin, sql).batches()::blockLast)
          .hasMessageContaining("division by zero");
      db.admin.rollback();
    }
    db.admin.setAutoCommit(true);
  }

  @On(value = "postgresql", r2dbc = false)
  void aServerThatEndsTheSessionIsHeard(Db db) {
    String sql =
        "select case when i = 20000 then pg_terminate_backend(pg_backend_pid()) end from generate_series(1, 30000) i";

    assertThatThrownBy(db.query(sql).batches()::blockLast)
        .hasMessageContaining("terminating connection");
  }

  @On(value = "h2", r2dbc = false)
  void aSecondInsertDoesNotJoinTheTransactionOfTheFirst(Db db) throws Exception {
    db.run("create table t(n bigint)");
    RecordBatch batch = Streams.numbers(0, 3);
    Mono<Long> second =
        ArrowJdbc.insert(db.admin, "t", ArrowStream.of(batch.schema(), Flux.just(batch)));

    assertThatThrownBy(
            ArrowJdbc.insert(
                    db.admin,
                    "t",
                    ArrowStream.of(batch.schema(), second.thenMany(Flux.just(batch))))
                ::block)
        .hasMessageContaining("another insert");
  }

  @On("postgresql")
  void overR2dbcATransactionNeitherHangsNorIsAborted(Db db) throws Exception {
    Assumptions.assumeTrue(db.isReactive());
    db.run("create table t(n bigint)");
    var transaction = TransactionalOperator.create(new R2dbcTransactionManager(db.factory));
    SqlQuery slow =
        db.query("select n, pg_sleep(0.001)::text from generate_series(1, 999) n").withMaxRows(50);
    Flux<Long> piped =
        db.query(db.series(100_000)).open(in -> db.insert("t", in, InsertOptions.defaults()));

    db.query("insert into t values (1)")
        .batches()
        .then(slow.batches().publishOn(Schedulers.parallel()).next())
        .as(transaction::transactional)
        .block();

    assertThat(db.count("t")).isEqualTo(1);
    assertThatThrownBy(piped.as(transaction::transactional)::blockLast)
        .hasMessageContaining("second connection");
  }

  @Test
  void wordsInPlainTextsAndCommentsDoNotCount() {
    assertThat(
            List.of("select 1; -- done", "/* a; b */ select 1 -- c; d", "select ';', 2 - 1 / 1;"))
        .noneMatch(Statements::mayBeSeveral);
    assertThat(
            List.of(
                "select 1 --1; drop",
                "select '\\''; drop --'",
                "select $$'$$; drop --'",
                "/* /* */ ' */ select 1; drop --'",
                "select 1 -- a\r; drop"))
        .allMatch(Statements::mayBeSeveral);
    assertThat(Statements.onlyReads("select 'it''s' where a = 'delete'")).isTrue();
    assertThat(Statements.onlyReads("with a as (select 1 /* ' */), b as (delete from t) select '"))
        .isFalse();
  }

  @On(value = "h2 postgresql", r2dbc = false)
  void springsTransactionReachesIntoTheScopeOfAFile(Db db, @TempDir Path folder) throws Exception {
    db.run("create table t(n bigint)");
    RecordBatch batch = Streams.numbers(0, 3);
    Path file = folder.resolve("rows");
    ArrowFlux.write(file, ArrowStream.of(batch.schema(), Flux.just(batch))).block();

    for (boolean commit : List.of(false, true)) {
      new TransactionTemplate(new JdbcTransactionManager(db.source))
          .executeWithoutResult(
              status -> {
                rollBackUnless(commit, status);
                ArrowFlux.read(file, in -> ArrowJdbc.insert(db.source, "t", in)).blockLast();
              });
      assertThat(db.count("t")).isEqualTo(commit ? 3 : 0);
    }
  }
}
