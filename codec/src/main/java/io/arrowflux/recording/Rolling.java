package io.arrowflux.recording;

import java.time.Duration;
import java.time.temporal.ChronoUnit;

/** When a recording's file ends, and how long finished files are kept. */
record Rolling(long rows, long bytes, Duration time, long keptBytes, Duration keptTime) {
  private static final Duration NEVER = ChronoUnit.FOREVER.getDuration();
  static final Rolling DEFAULT =
      new Rolling(Long.MAX_VALUE, 64 << 20, NEVER, Long.MAX_VALUE, NEVER);

  Rolling {
    if (rows <= 0
        || bytes <= 0
        || keptBytes <= 0
        || time.compareTo(Duration.ZERO) <= 0
        || keptTime.compareTo(Duration.ZERO) <= 0) {
      throw new IllegalArgumentException("a recording's limits must be positive");
    }
  }
}
