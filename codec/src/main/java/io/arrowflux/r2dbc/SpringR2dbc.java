package io.arrowflux.r2dbc;

import io.r2dbc.spi.Connection;
import io.r2dbc.spi.ConnectionFactory;
import org.springframework.r2dbc.connection.ConnectionFactoryUtils;
import org.springframework.transaction.NoTransactionException;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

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

  /**
   * Makes the context's transaction, if there is one, wait for this before it commits or rolls
   * back. Synchronized, since Spring's list is not safe for two cancels at once.
   */
  static synchronized void beforeTransactionEnds(ContextView context, Mono<Void> cleanUp) {
    TransactionSynchronizationManager.forCurrentTransaction()
        .onErrorComplete(NoTransactionException.class)
        .filter(TransactionSynchronizationManager::isSynchronizationActive)
        .contextWrite(context)
        .subscribe(
            bound ->
                bound.registerSynchronization(
                    new TransactionSynchronization() {
                      @Override
                      public Mono<Void> beforeCompletion() {
                        return cleanUp;
                      }
                    }));
  }
}
