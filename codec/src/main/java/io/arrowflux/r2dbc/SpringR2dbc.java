package io.arrowflux.r2dbc;

import io.r2dbc.spi.Connection;
import io.r2dbc.spi.ConnectionFactory;
import org.springframework.r2dbc.connection.ConnectionFactoryUtils;
import org.springframework.transaction.NoTransactionException;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import reactor.core.publisher.Mono;

/** What Spring has bound to the subscriber's context. Only loaded where there is spring-r2dbc. */
final class SpringR2dbc {
  private SpringR2dbc() {}

  /**
   * The connection of Spring's transaction, which the transaction closes. Empty outside a
   * transaction.
   */
  static Mono<Connection> connectionOfTransaction(ConnectionFactory factory) {
    return TransactionSynchronizationManager.forCurrentTransaction()
        .onErrorComplete(NoTransactionException.class)
        .filter(bound -> bound.hasResource(factory) || bound.isActualTransactionActive())
        .flatMap(bound -> ConnectionFactoryUtils.doGetConnection(factory));
  }
}
