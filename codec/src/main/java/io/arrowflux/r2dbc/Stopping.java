package io.arrowflux.r2dbc;

import io.arrowflux.sql.dialect.MySql;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.ConnectionFactory;
import io.r2dbc.spi.Wrapped;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import reactor.core.publisher.Mono;

/**
 * Stops the statement that a connection is running. Each way completes once the statement has
 * ended, so that the connection's next user neither waits for it nor gets its cancel.
 */
final class Stopping {
  private static final Duration TIME_TO_END_BY_ITSELF = Duration.ofMillis(100);
  private static final Duration BETWEEN_KILLS = Duration.ofSeconds(1);
  private static final Duration TIME_TO_CONNECT = Duration.ofSeconds(5);
  private static final Duration TIME_TO_KILL = Duration.ofSeconds(30);

  private Stopping() {}

  /**
   * The driver does not wait for a cancel to arrive, and a late one would stop the next statement.
   * So a short sleep follows, to absorb it.
   */
  static Mono<Void> onPostgreSql(R2dbcDriver driver) {
    Mono<Void> ended = endOfStatement(driver).cache();
    return ended.timeout(
        TIME_TO_END_BY_ITSELF,
        driver.cancelStatement().then(ended).then(driver.run("SELECT pg_sleep(0.25)")));
  }

  /**
   * Only another connection can stop the statement. A kill that comes just before its statement
   * starts is lost, and connecting may fail, so it is repeated.
   */
  static Mono<Void> onMySql(R2dbcDriver driver, MySql dialect, ConnectionFactory factory) {
    var hasEnded = new AtomicBoolean();
    Mono<Void> ended = endOfStatement(driver).doOnTerminate(() -> hasEnded.set(true)).cache();
    Mono<Void> kill =
        Mono.usingWhen(
                Mono.defer(() -> Mono.<Connection>from(withoutPool(factory).create()))
                    .timeout(TIME_TO_CONNECT)
                    .filter(other -> !driver.isOn(other)), // some factories have only one
                other ->
                    hasEnded.get() ? Mono.empty() : new R2dbcDriver(other).run(dialect.killQuery()),
                Connection::close)
            .onErrorComplete();
    Mono<Void> killUntilEnded =
        kill.then(ended.thenReturn(true).timeout(BETWEEN_KILLS, Mono.empty()))
            .repeatWhenEmpty(again -> again)
            .timeout(TIME_TO_KILL)
            .then();
    return ended.timeout(TIME_TO_END_BY_ITSELF, killUntilEnded);
  }

  /** A connection runs its statements in order. */
  private static Mono<Void> endOfStatement(R2dbcDriver driver) {
    return driver.run("SELECT 1").onErrorComplete();
  }

  /** All of a pool's connections may be busy with statements that are to be stopped. */
  private static ConnectionFactory withoutPool(ConnectionFactory factory) {
    return factory instanceof Wrapped<?> wrapper
            && wrapper.unwrap() instanceof ConnectionFactory inner
            && !inner.equals(factory)
        ? withoutPool(inner)
        : factory;
  }
}
