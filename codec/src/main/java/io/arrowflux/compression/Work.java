package io.arrowflux.compression;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Computation that a message needs before it can go on. The synchronous core hands it out rather
 * than doing it, so that the caller can choose the threads.
 *
 * @param jobs independent of one another; none, if it is only what follows that takes long
 * @param heavy too long for an event loop
 * @param blocking may wait for a library to be unpacked
 */
public record Work(List<Runnable> jobs, boolean heavy, boolean blocking) {
  private static final long LIGHT_BYTES = 256 << 10;

  /** Moves what follows off the event loop. */
  public static final Work CHANGE_THREAD = new Work(List.of(), true, false);

  public static Work of(Codec codec, List<Runnable> jobs, long uncompressedBytes) {
    return new Work(jobs, uncompressedBytes > LIGHT_BYTES, !jobs.isEmpty() && !codec.isLoaded());
  }

  public static void runHere(@Nullable Work work) {
    if (work != null) {
      work.jobs.forEach(Runnable::run);
    }
  }
}
