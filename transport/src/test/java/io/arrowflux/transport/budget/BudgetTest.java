package io.arrowflux.transport.budget;

import static io.arrowflux.transport.testing.Batches.awaitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.transport.TransportException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Who gets memory, with no network to blur the order. Nobody retries unless a test does. */
class BudgetTest {
  private static final long MEGABYTE = 1 << 20;

  private final Budget budget = new Budget(52 * MEGABYTE);
  private final List<CallAccount> accounts = new ArrayList<>();
  private final AtomicInteger evictions = new AtomicInteger();

  @AfterEach
  void closeAll() {
    accounts.forEach(CallAccount::close);
  }

  @Test
  void theStartsOfManyLargeMessagesLeaveRoomForSomeToFinish() {
    long whole = 16 * MEGABYTE;
    List<CallAccount> growing = new ArrayList<>(Stream.generate(this::open).limit(40).toList());

    for (long step = whole / 256; step <= whole; step *= 4) {
      long next = step;
      growing.removeIf(account -> !growTo(account, next, whole));
    }

    assertThat(growing).hasSizeBetween(2, 4);
  }

  @Test
  void aTrifleIsGrantedWhateverItAnnounces() {
    for (int i = 0; i < 100; i++) {
      assertThat(open().tryCharge(4 << 10, 200 * MEGABYTE, BudgetTest::noRetry)).isTrue();
    }
  }

  @Test
  void whileOthersAreEvictedAStreamKeepsItsRoomBetweenBatches() {
    CallAccount healthy = open();
    CallAccount deaf = open();
    assertThat(takesABatch(healthy) && takesABatch(deaf)).isTrue();
    deaf.writing().start();
    fill();
    awaitUntil(() -> evictions.get() > 0);
    CallAccount waiting = fill();

    healthy.adjust(-MEGABYTE);
    assertThat(takesABatch(waiting)).isFalse();
    assertThat(takesABatch(healthy)).isTrue();

    healthy.adjust(-MEGABYTE);
    awaitUntil(() -> takesABatch(waiting));
  }

  /** Returns the first account that is refused. */
  private CallAccount fill() {
    return Stream.generate(this::open).filter(each -> !takesABatch(each)).findFirst().orElseThrow();
  }

  private static boolean takesABatch(CallAccount account) {
    return account.tryCharge(MEGABYTE, MEGABYTE, BudgetTest::noRetry);
  }

  private static boolean growTo(CallAccount account, long bytes, long whole) {
    long before = account.held();
    boolean granted = account.tryCharge(bytes, whole, BudgetTest::noRetry);
    account.adjust(granted ? -before : 0);
    return granted;
  }

  private static void noRetry() {}

  private CallAccount open() {
    CallAccount account =
        budget.open(
            new CallAccount.Owner() {
              @Override
              public void resume(Runnable retry) {}

              @Override
              public void onMemory(long change) {}

              @Override
              public void onWait() {}

              @Override
              public void onEviction(TransportException reason) {
                evictions.incrementAndGet();
              }
            });
    accounts.add(account);
    return account;
  }
}
