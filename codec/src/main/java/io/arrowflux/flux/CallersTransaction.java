package io.arrowflux.flux;

import java.util.Map;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * Carries Spring's transaction from the subscriber's thread, which it is bound to, into a scope
 * that runs on another. Without that, an insert within the scope would commit by itself.
 */
public final class CallersTransaction {
  private static final boolean HAS_SPRING =
      CallersTransaction.class
              .getClassLoader()
              .getResource(
                  "org/springframework/transaction/support/TransactionSynchronizationManager.class")
          != null;

  private volatile Map<Object, Object> resources;

  private CallersTransaction(Map<Object, Object> resources) {
    this.resources = resources;
  }

  /** For {@code contextWrite}, on every source that has a scope. */
  public static Context note(Context context) {
    return HAS_SPRING && !context.hasKey(CallersTransaction.class) ? Spring.note(context) : context;
  }

  /** What Spring has bound to the subscriber's transaction, while that lasts. */
  public static Map<Object, Object> resourcesIn(ContextView context) {
    return context
        .<CallersTransaction>getOrEmpty(CallersTransaction.class)
        .map(noted -> noted.resources)
        .orElse(Map.of());
  }

  private static final class Spring {
    static Context note(Context context) {
      if (!TransactionSynchronizationManager.isSynchronizationActive()
          || !TransactionSynchronizationManager.isActualTransactionActive()) {
        return context;
      }
      var noted =
          new CallersTransaction(Map.copyOf(TransactionSynchronizationManager.getResourceMap()));
      TransactionSynchronizationManager.registerSynchronization(
          new TransactionSynchronization() {
            @Override
            public void afterCompletion(int status) {
              noted.resources = Map.of();
            }
          });
      return context.put(CallersTransaction.class, noted);
    }
  }
}
