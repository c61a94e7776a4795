package io.arrowflux.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.jdbc.ArrowJdbc;
import io.arrowflux.r2dbc.ArrowR2dbc;
import io.arrowflux.testing.Streams;
import io.r2dbc.pool.ConnectionPool;
import io.r2dbc.pool.ConnectionPoolConfiguration;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.ConnectionFactory;
import io.r2dbc.spi.ConnectionFactoryMetadata;
import java.lang.reflect.Proxy;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.r2dbc.connection.SingleConnectionFactory;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.TransactionTimedOutException;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.transaction.support.TransactionTemplate;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

@Timeout(60)
class CancelTest {
  private static final String SERVERS = "postgresql mysql mariadb";

  private final List<ConnectionPool> pools = new ArrayList<>();

  @AfterEach
  void closePools() {
    pools.forEach(ConnectionPool::dispose);
  }

  @On(SERVERS)
  void manyCancelsAllReachTheDatabase(Db db) throws Exception {
    startSleeping(db, db.query(sleep(db)), 25).forEach(Disposable::dispose);

    db.awaitClosed();
    assertThat(sleeping(db)).isZero();
  }

  @On(value = SERVERS, jdbc = false)
  void cancelsNeedNoFreeConnectionInThePool(Db db) throws Exception {
    ConnectionPool pool = pool(db, 2);

    startSleeping(db, ArrowR2dbc.query(pool, sleep(db)), 2).forEach(Disposable::dispose);

    awaitIdle(pool);
    assertThat(sleeping(db)).isZero();
    assertThat(ArrowR2dbc.query(pool, db.series(3)).batches().blockLast().rowCount()).isEqualTo(3);
  }

  @On(value = SERVERS, jdbc = false)
  void aPoolsNextBorrowerIsNotCaughtInTheRollback(Db db) throws Exception {
    db.run("create table t(n bigint)");
    ConnectionPool pool = pool(db, 1);
    RecordBatch batch = Streams.numbers(0, 10);

    for (int round = 1; round <= 10; round++) {
      var begun = new CompletableFuture<Long>();
      Flux<RecordBatch> endless = Flux.<RecordBatch>never().doOnRequest(begun::complete);
      Disposable cancelled =
          ArrowR2dbc.insert(pool, "t", ArrowStream.of(batch.schema(), endless.startWith(batch)))
              .subscribe();
      begun.get();
      CompletableFuture<String> next = neighbour(pool, "insert into t values (1)");

      cancelled.dispose();

      next.get();
      awaitIdle(pool);
      assertThat(db.count("t")).isEqualTo(round);
    }
  }

  @On(value = SERVERS, jdbc = false)
  void aCancelAtAnyMomentLeavesThePoolsConnectionAsItWas(Db db) throws Throwable {
    db.run("create table ours(n bigint)", "create table theirs(n bigint)");
    ConnectionPool pool = pool(db, 1);
    String before = neighbour(pool, settings(db)).get();
    List<Flux<?>> works =
        List.of(
            ArrowR2dbc.insert(pool, "ours", threeRows()).flux(),
            ArrowR2dbc.query(pool, "insert into ours values (1), (2), (3)").batches(),
            ArrowR2dbc.query(pool, db.series(3)).batches());
    var written = new AtomicLong();

    for (Flux<?> work : works) {
      cancelAtAnyMoment(
          work,
          () -> {
            neighbour(pool, "insert into theirs values (1)").get();
            assertThat(db.count("theirs")).isEqualTo(written.incrementAndGet());
            assertThat(neighbour(pool, settings(db)).get()).isEqualTo(before);
            assertThat(db.count("ours") % 3).isZero();
          });
    }

    awaitIdle(pool);
  }

  @On(value = SERVERS, jdbc = false)
  void whatFollowsACancelOnTheCallersConnectionIsOutsideOurTransaction(Db db) throws Exception {
    db.run("create table t(n bigint primary key)", "create table theirs(n bigint)");
    Connection own = Mono.from(db.factory.create()).block();
    var single = new SingleConnectionFactory(own, db.factory.getMetadata(), true);
    db.admin.setAutoCommit(false);
    db.run("insert into t values (0)");
    Disposable locked = ArrowR2dbc.insert(own, "t", threeRows()).subscribe();
    awaitLockWait(db);

    locked.dispose();
    CompletableFuture<String> next = neighbour(single, "insert into theirs values (1)");
    ArrowStream failing =
        threeRows().transform(all -> all.concatWith(Mono.error(new IllegalStateException("late"))));
    CompletableFuture<Long> retried = ArrowR2dbc.insert(own, "t", failing).toFuture();
    if (db.is("postgresql")) {
      next.get(); // there the statement is stopped
    }
    db.admin.rollback();

    assertThatThrownBy(retried::get).hasMessageContaining("late");
    next.get();
    assertThat(db.count("theirs")).isEqualTo(1);
    assertThat(db.count("t")).isZero();
    Mono.from(own.close()).block();
  }

  /** Not on MySQL, whose driver can mix up its replies when several threads queue statements. */
  @On(value = "postgresql", jdbc = false)
  void theCallersNextStatementIsNotCaughtInTheRollback(Db db) throws Throwable {
    db.run("create table ours(n bigint)", "create table theirs(n bigint)");
    Connection own = Mono.from(db.factory.create()).block();
    var single = new SingleConnectionFactory(own, db.factory.getMetadata(), true);
    Flux<Long> work = ArrowR2dbc.insert(own, "ours", threeRows()).flux();
    var written = new AtomicLong();

    cancelAtAnyMoment(
        work,
        () -> {
          try {
            neighbour(single, "insert into theirs values (1)").get();
            written.incrementAndGet();
          } catch (ExecutionException lateCancel) { // only after a stall, and never silent
            assertThat(lateCancel).hasStackTraceContaining("canceling statement");
          }
          // A cancel may cross our commit, which then commits this row a moment later.
          for (int tries = 0; tries < 2_000 && db.count("theirs") < written.get(); tries++) {
            Thread.sleep(5);
          }
          assertThat(db.count("theirs")).isEqualTo(written.get());
          assertThat(db.count("ours") % 3).isZero();
        });

    Mono.from(own.close()).block();
  }

  @On(value = "postgresql", r2dbc = false)
  void springsTimeoutStopsALaterFetch(Db db) {
    var transaction = new TransactionTemplate(new JdbcTransactionManager(db.source));
    transaction.setTimeout(1);
    SqlQuery query =
        db.query(
                "select pg_sleep(case when n > 50 then 1000 else 0 end)::text from generate_series(1, 99) n")
            .withMaxRows(10);

    assertThatThrownBy(() -> transaction.execute(status -> query.batches().blockLast()))
        .isInstanceOf(TransactionTimedOutException.class);
  }

  @On(value = SERVERS, jdbc = false)
  void springsTransactionEndsAfterOurCleanUp(Db db) throws Exception {
    db.run("create table t(n bigint primary key)");
    ConnectionPool pool = pool(db, 1);
    var transaction = TransactionalOperator.create(new R2dbcTransactionManager(pool));
    String before = neighbour(pool, settings(db)).get();
    db.admin.setAutoCommit(false);
    db.run("insert into t values (0)");
    Disposable locked =
        ArrowR2dbc.insert(pool, "t", threeRows()).as(transaction::transactional).subscribe();
    awaitLockWait(db);
    CompletableFuture<String> next = neighbour(pool, settings(db));

    locked.dispose();

    assertThat(next.get()).isEqualTo(before);
    db.admin.rollback();
    assertThat(db.count("t")).isZero();
  }

  @On(value = SERVERS, r2dbc = false)
  void springsTimeoutStopsAQueryAndAnInsert(Db db) throws Exception {
    db.run("create table t(n bigint primary key)");
    var transaction = new TransactionTemplate(new JdbcTransactionManager(db.source));
    transaction.setTimeout(1);
    db.admin.setAutoCommit(false);
    db.run("insert into t values (0)");

    assertThatThrownBy(
            () -> transaction.execute(status -> db.query(sleep(db)).batches().blockLast()))
        .isInstanceOf(TransactionTimedOutException.class);
    assertThatThrownBy(
            () ->
                transaction.execute(
                    status -> ArrowJdbc.insert(db.source, "t", threeRows()).block()))
        .isInstanceOf(TransactionTimedOutException.class);

    db.admin.rollback();
    assertThat(db.count("t")).isZero();
    assertThat(db.open).hasValue(0);
  }

  @On(value = "mysql mariadb", jdbc = false)
  void aFactoryOfOneConnectionKeepsIt(Db db) throws Exception {
    Connection only = Mono.from(db.factory.create()).block();
    var single = new SingleConnectionFactory(only, db.factory.getMetadata(), true);
    Disposable cancelled = ArrowR2dbc.query(single, "select sleep(1.5)").batches().subscribe();
    Thread.sleep(500);

    cancelled.dispose();

    assertThat(neighbour(single, "select 'first'").get()).isEqualTo("first");
    assertThat(neighbour(single, "select 'next'").get()).isEqualTo("next");
    Mono.from(only.close()).block();
  }

  @On(value = "mysql mariadb", jdbc = false)
  void aKillThatStopsNothingIsRepeated(Db db) throws Exception {
    var kills = new AtomicInteger();
    ConnectionFactory losingTheFirstKill =
        new ConnectionFactory() {
          @Override
          public Mono<Connection> create() {
            return Mono.from(db.factory.create()).map(made -> missingOnce(made, kills));
          }

          @Override
          public ConnectionFactoryMetadata getMetadata() {
            return db.factory.getMetadata();
          }
        };

    startSleeping(db, ArrowR2dbc.query(losingTheFirstKill, sleep(db)), 1).get(0).dispose();

    db.awaitClosed();
    assertThat(sleeping(db)).isZero();
  }

  @On(value = "postgresql", r2dbc = false)
  void aCancelledQueryLeavesTheCallersTransactionAlive(Db db) throws Exception {
    db.run("create table t(n bigint)");
    db.admin.setAutoCommit(false);
    db.run("insert into t values (1)");

    ArrowJdbc.query(
            db.admin,
            "select n, pg_sleep(case when n > 20 then 60 else 0 end)::text from generate_series(1, 99) n")
        .batches()
        .timeout(Duration.ofMillis(300), Mono.empty())
        .blockLast(Streams.PATIENCE);
    db.admin.commit();

    assertThat(db.count("t")).isEqualTo(1);
  }

  @On(r2dbc = false)
  void theCallersConnectionIsItsOwnAgainOnceItHasCancelled(Db db) throws Exception {
    db.run("create table t(n bigint)");
    for (int run = 0; run < 10; run++) {
      ArrowJdbc.query(db.admin, db.series(5_000)).withMaxRows(10).batches().blockFirst();
      assertThat(db.admin.getAutoCommit()).isTrue();
      db.admin.setAutoCommit(false);
      db.run("insert into t values (1)");
      Thread.sleep(10);
      db.admin.rollback();
      db.admin.setAutoCommit(true);
    }

    assertThat(db.count("t")).isZero();
  }

  @On("postgresql")
  void aCancelNeverReachesTheNextStatement(Db db) {
    Assumptions.assumeTrue(db.isReactive());
    Flux<RecordBatch> next =
        Flux.usingWhen(
            db.factory.create(),
            connection ->
                Flux.range(0, 15)
                    .concatMap(
                        run ->
                            ArrowR2dbc.query(connection, db.series(20_000))
                                .batches()
                                .publishOn(Schedulers.parallel())
                                .next()
                                .then(
                                    ArrowR2dbc.query(
                                            connection,
                                            "select count(*) from generate_series(1, 200000)")
                                        .batches()
                                        .last())),
            connection -> connection.close());

    assertThat(next.count().block()).isEqualTo(15);
  }

  private static void cancelAtAnyMoment(Flux<?> work, Executable afterEach) throws Throwable {
    var random = new Random(1);
    long nanos = 1;
    for (int round = 0; round < 40; round++) {
      if (round % 10 == 0) {
        long start = System.nanoTime();
        work.blockLast();
        nanos = Math.min(System.nanoTime() - start, 50_000_000);
      }
      Disposable cancelled = work.subscribe();
      LockSupport.parkNanos(random.nextLong(nanos));
      cancelled.dispose();
      afterEach.execute();
    }
  }

  private ConnectionPool pool(Db db, int size) {
    var pool =
        new ConnectionPool(
            ConnectionPoolConfiguration.builder(db.factory).initialSize(0).maxSize(size).build());
    pools.add(pool);
    return pool;
  }

  /** Another user of the connections. Gives the statement's first value, if it has any. */
  private static CompletableFuture<String> neighbour(ConnectionFactory factory, String sql) {
    return DatabaseClient.create(factory)
        .sql(sql)
        .map(row -> row.get(0, String.class))
        .one()
        .toFuture();
  }

  private static void awaitLockWait(Db db) throws Exception {
    try (var watcher = db.connect();
        Statement ask = watcher.createStatement()) {
      String waiting =
          db.is("postgresql")
              ? "select 1 from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'"
              : "select 1 from information_schema.processlist where db = database() and state like 'update'";
      while (!ask.executeQuery(waiting).next()) {
        Thread.sleep(5);
      }
    }
  }

  private static void awaitIdle(ConnectionPool pool) throws InterruptedException {
    while (pool.getMetrics().orElseThrow().acquiredSize() > 0) {
      Thread.sleep(5);
    }
  }

  private static Connection missingOnce(Connection connection, AtomicInteger kills) {
    return (Connection)
        Proxy.newProxyInstance(
            CancelTest.class.getClassLoader(),
            new Class<?>[] {Connection.class},
            (self, method, arguments) ->
                method.getName().equals("createStatement")
                        && arguments[0].toString().startsWith("KILL")
                        && kills.incrementAndGet() == 1
                    ? connection.createStatement("do 0")
                    : method.invoke(connection, arguments));
  }

  private static List<Disposable> startSleeping(Db db, SqlQuery query, int times) throws Exception {
    List<Disposable> running = new ArrayList<>();
    var failure = new AtomicReference<Throwable>();
    while (running.size() < times) {
      running.add(query.batches().subscribe(batch -> {}, failure::set));
      while (sleeping(db) < running.size()) {
        assertThat(failure).hasNullValue();
        Thread.sleep(5);
      }
    }
    return running;
  }

  private static ArrowStream threeRows() {
    RecordBatch batch = Streams.numbers(0, 3);
    return ArrowStream.of(batch.schema(), Flux.just(batch));
  }

  private static String settings(Db db) {
    return db.is("postgresql") ? "show timezone" : "select concat(@@sql_mode, @@time_zone)";
  }

  private static String sleep(Db db) {
    return db.is("postgresql") ? "select pg_sleep(1000)::text" : "select sleep(1000)";
  }

  private static long sleeping(Db db) throws SQLException {
    return db.count(
        db.is("postgresql")
            ? "pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'"
            : "information_schema.processlist where db = database() and state = 'User sleep'");
  }
}
