package io.arrowflux.jdbc;

import io.arrowflux.sql.session.Vendor;
import java.sql.Connection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.ContextView;

/**
 * Where a session's connection comes from.
 *
 * @param owned whether the session closes it
 * @param onThisThread whether it must be got on the subscriber's thread
 * @param millisLeft the time until its transaction times out, or 0 for never; throws once it has
 * @param bindings what Spring had bound for each source, which the session's threads pass on
 */
record Lease(
    Callable<Connection> connector,
    boolean owned,
    boolean onThisThread,
    LongSupplier millisLeft,
    Map<DataSource, List<SpringJdbc>> bindings) {
  private static final boolean HAS_SPRING =
      Vendor.isPresent("org.springframework.jdbc.datasource.DataSourceUtils");

  /** Pools and drivers whose connections are the same for every thread. */
  private static final Pattern PLAIN_SOURCES =
      Pattern.compile(
          "(com\\.zaxxer\\.hikari|org\\.apache\\.(commons\\.dbcp2|tomcat|derby)|com\\.mchange|org\\.(postgresql|h2|sqlite|mariadb|hsqldb|duckdb)|com\\.mysql)\\..*");

  /** A transaction of Spring's. */
  record Joined(Connection connection, LongSupplier millisLeft) {}

  static Lease of(Connection callers) {
    return new Lease(() -> callers, false, true, () -> 0, inherited());
  }

  /**
   * Call this when a query or insert is made, and the returned function when it is subscribed to.
   * What Spring has bound to the subscriber's thread takes priority over what it had bound to the
   * thread that called this.
   */
  static Function<ContextView, Lease> from(DataSource given) {
    List<SpringJdbc> atFirst = boundHere(given);
    return context -> {
      List<SpringJdbc> bound =
          Stream.concat(boundHere(given).stream(), atFirst.stream()).distinct().toList();
      Map<DataSource, List<SpringJdbc>> bindings = new HashMap<>(inherited());
      bindings.put(given, bound);
      Joined shared =
          bound.stream()
              .flatMap(each -> each.transaction().stream())
              .findFirst()
              .or(() -> HAS_SPRING ? SpringJdbc.carried(context, given) : Optional.empty())
              .orElse(null);
      if (shared != null) {
        return new Lease(shared::connection, false, true, shared.millisLeft(), bindings);
      }
      DataSource source =
          bound.stream().flatMap(each -> each.route().stream()).findFirst().orElse(given);
      // Any other source may choose its database by a thread-local, so it is asked on this thread
      // if that may block.
      boolean mayBlock =
          !Schedulers.isInNonBlockingThread() && Blocking.leaseOfThisThread().isEmpty();
      return new Lease(
          source::getConnection,
          true,
          mayBlock && !PLAIN_SOURCES.matcher(source.getClass().getName()).matches(),
          () -> 0,
          bindings);
    };
  }

  private static List<SpringJdbc> boundHere(DataSource source) {
    Stream<SpringJdbc> own = HAS_SPRING ? SpringJdbc.onThisThread(source).stream() : Stream.empty();
    return Stream.concat(own, inherited().getOrDefault(source, List.of()).stream()).toList();
  }

  /**
   * Spring's bindings from the session that this thread is working for. In a chain of queries, the
   * next one is subscribed to on the thread that ended the one before.
   */
  private static Map<DataSource, List<SpringJdbc>> inherited() {
    return Blocking.leaseOfThisThread().map(Lease::bindings).orElse(Map.of());
  }
}
