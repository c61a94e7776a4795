package io.arrowflux.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.arrowflux.error.ArrowException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Assertions on the typed error. */
public final class Faults {
  private Faults() {}

  public static void assertMismatch(ThrowingCallable action, String... words) {
    assertFault(catchThrowable(action), ArrowException.Kind.MISMATCH, words);
  }

  public static void assertOverLimit(ThrowingCallable action, String... words) {
    assertFault(catchThrowable(action), ArrowException.Kind.LIMIT_EXCEEDED, words);
  }

  public static void assertFault(Throwable error, ArrowException.Kind kind, String... words) {
    assertThat(error)
        .isInstanceOfSatisfying(
            ArrowException.class,
            fault -> assertThat(fault.kind()).as(fault.getMessage()).isEqualTo(kind))
        .hasMessageContainingAll(words);
  }
}
