package io.arrowflux.fuzz;

import io.arrowflux.error.ArrowException;

/** The one way in which a fuzz target may fail. */
final class Refusals {
  private Refusals() {}

  /** Returns whether the action succeeded. Anything thrown but the typed error escapes. */
  static boolean allow(Runnable action) {
    try {
      action.run();
      return true;
    } catch (ArrowException refusal) {
      return false;
    }
  }
}
