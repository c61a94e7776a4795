package io.arrowflux.jdbc;

import io.arrowflux.sql.session.Vendor;
import java.sql.Connection;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import reactor.core.scheduler.Schedulers;

/**
 * Where a session's connection comes from.
 *
 * @param owned whether the session closes it
 * @param onThisThread whether it must be got on the subscriber's thread
 */
record Lease(Callable<Connection> connector, boolean owned, boolean onThisThread) {
  private static final boolean HAS_SPRING =
      Vendor.isPresent("org.springframework.jdbc.datasource.DataSourceUtils");

  /** Pools and drivers whose connections are the same for every thread. */
  private static final Pattern PLAIN_SOURCES =
      Pattern.compile(
          "(com\\.zaxxer\\.hikari|org\\.apache\\.(commons\\.dbcp2|tomcat|derby)|com\\.mchange|org\\.(postgresql|h2|sqlite|mariadb|hsqldb|duckdb)|com\\.mysql)\\..*");

  static Lease of(Connection callers) {
    return new Lease(() -> callers, false, true);
  }

  /**
   * Called where a query or insert is made, and its result where that is subscribed to. What Spring
   * has bound to the subscriber's thread counts first, and then what it had bound to this one.
   */
  static Supplier<Lease> from(DataSource given) {
    if (!HAS_SPRING) {
      return () -> of(given);
    }
    SpringJdbc atFirst = SpringJdbc.onThisThread(given);
    return () -> {
      SpringJdbc now = SpringJdbc.onThisThread(given);
      Connection shared = now.transaction().or(atFirst::transaction).orElse(null);
      return shared != null ? of(shared) : of(now.route().or(atFirst::route).orElse(given));
    };
  }

  /**
   * Any other source may choose its database by a thread-local, so it is asked on this thread if
   * that may block.
   */
  private static Lease of(DataSource source) {
    boolean mayBlock = !Schedulers.isInNonBlockingThread() && !Blocking.isOurThread();
    return new Lease(
        source::getConnection,
        true,
        mayBlock && !PLAIN_SOURCES.matcher(source.getClass().getName()).matches());
  }
}
