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
  private volatile @Nullable Connection transaction;
  private @Nullable DataSource route;

  private SpringJdbc() {}

  static Optional<SpringJdbc> onThisThread(DataSource source) {
    var bound = new SpringJdbc();
    boolean synchronizes = TransactionSynchronizationManager.isSynchronizationActive();
    if (TransactionSynchronizationManager.hasResource(source)
        || (synchronizes && TransactionSynchronizationManager.isActualTransactionActive())) {
      bound.transaction = DataSourceUtils.getConnection(source); // the transaction closes it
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
  Optional<Connection> transaction() {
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
  static Optional<Connection> carried(ContextView context, DataSource source) {
    DataSource target =
        source instanceof TransactionAwareDataSourceProxy proxy
            ? Objects.requireNonNullElse(proxy.getTargetDataSource(), source)
            : source;
    return CallersTransaction.resourcesIn(context)
                .get(TransactionSynchronizationUtils.unwrapResourceIfNecessary(target))
            instanceof ConnectionHolder holder
        ? Optional.of(holder.getConnection())
        : Optional.empty();
  }
}
