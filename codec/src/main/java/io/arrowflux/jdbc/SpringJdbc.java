package io.arrowflux.jdbc;

import io.arrowflux.flux.CallersTransaction;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.util.Objects;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionSynchronizationUtils;
import org.springframework.util.ReflectionUtils;
import reactor.util.context.ContextView;

/** What Spring had bound to one thread, for one source. Only loaded where there is spring-jdbc. */
final class SpringJdbc {
  private volatile Lease.@Nullable Joined transaction;
  private @Nullable DataSource route;

  private SpringJdbc() {}

  static Optional<SpringJdbc> onThisThread(DataSource source) {
    var bound = new SpringJdbc();
    boolean synchronizes = TransactionSynchronizationManager.isSynchronizationActive();
    if (TransactionSynchronizationManager.hasResource(source)
        || (synchronizes && TransactionSynchronizationManager.isActualTransactionActive())) {
      Connection connection = DataSourceUtils.getConnection(source); // the transaction closes it
      bound.transaction =
          joined(connection, TransactionSynchronizationManager.getResource(targetOf(source)));
      if (synchronizes) {
        TransactionSynchronizationManager.registerSynchronization(
            new TransactionSynchronization() {
              @Override
              public void afterCompletion(int status) {
                bound.transaction = null;
              }
            });
      }
    } else {
      bound.route = routeOf(source);
    }
    return Optional.of(bound).filter(any -> bound.transaction != null || bound.route != null);
  }

  /** The connection of a transaction that is still open. */
  Optional<Lease.Joined> transaction() {
    return Optional.ofNullable(transaction);
  }

  /** The source that a router chose, if the thread had a key for it. */
  Optional<DataSource> route() {
    return Optional.ofNullable(route);
  }

  /**
   * The source that a routing source chooses on this thread. Choosing takes no I/O, but Spring has
   * no public method for it, so this uses reflection.
   */
  private static @Nullable DataSource routeOf(DataSource source) {
    if (source instanceof DelegatingDataSource proxy
        && (proxy.getClass() == LazyConnectionDataSourceProxy.class
            || proxy.getClass() == TransactionAwareDataSourceProxy.class)
        && proxy.getTargetDataSource() != null) {
      return routeOf(proxy.getTargetDataSource());
    }
    Method connect = ReflectionUtils.findMethod(source.getClass(), "getConnection");
    try {
      return connect != null
              && connect.getDeclaringClass() == AbstractRoutingDataSource.class
              && call(source, "determineCurrentLookupKey") != null
              && call(source, "determineTargetDataSource") instanceof DataSource target
          ? Objects.requireNonNullElse(routeOf(target), target)
          : null;
    } catch (RuntimeException noKey) {
      return null; // getConnection will report this error later
    }
  }

  private static @Nullable Object call(DataSource router, String name) {
    Method method = Objects.requireNonNull(ReflectionUtils.findMethod(router.getClass(), name));
    ReflectionUtils.makeAccessible(method);
    return ReflectionUtils.invokeMethod(method, router);
  }

  /** The connection of the transaction within which an outer source was subscribed to. */
  static Optional<Lease.Joined> carried(ContextView context, DataSource source) {
    return CallersTransaction.resourcesIn(context)
                .get(TransactionSynchronizationUtils.unwrapResourceIfNecessary(targetOf(source)))
            instanceof ConnectionHolder holder
        ? Optional.of(joined(holder.getConnection(), holder))
        : Optional.empty();
  }

  private static Lease.Joined joined(Connection connection, @Nullable Object resource) {
    return new Lease.Joined(
        connection,
        () ->
            resource instanceof ConnectionHolder holder && holder.hasTimeout()
                ? holder.getTimeToLiveInMillis()
                : 0);
  }

  private static DataSource targetOf(DataSource source) {
    return source instanceof TransactionAwareDataSourceProxy proxy
        ? Objects.requireNonNullElse(proxy.getTargetDataSource(), source)
        : source;
  }
}
