package io.arrowflux.transport.testing;

import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.handler.codec.compression.Zstd;
import io.netty.util.ResourceLeakDetector;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import reactor.blockhound.BlockHound;
import reactor.core.publisher.Hooks;

/** Collects leaked buffers, calls that block an event loop, and errors that nobody was given. */
public final class Watchdog {
  private static final Queue<Object> FINDINGS = new ConcurrentLinkedQueue<>();
  private static boolean installed;

  private Watchdog() {}

  static synchronized void install() {
    if (installed) {
      return;
    }
    installed = true;
    watchBuffers();
    var unused = Zstd.isAvailable(); // or Reactor Netty 1.2 loads its library on an event loop
    Hooks.onErrorDropped(
        error -> FINDINGS.add("dropped " + error + " at " + trace(new AssertionError())));
    BlockHound.builder()
        .loadIntegrations()
        .allowBlockingCallsInside("java.util.logging.Logger", "log") // Netty's own warnings
        // A timer's queue has a lock, which nobody holds for long.
        .allowBlockingCallsInside(
            "java.util.concurrent.ScheduledThreadPoolExecutor$DelayedWorkQueue", "remove")
        .blockingMethodCallback(
            method -> noteBlocking(trace(new AssertionError("blocked in " + method))))
        .install();
  }

  public static void watchBuffers() {
    ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.PARANOID);
    ByteBufUtil.setLeakListener((type, records) -> FINDINGS.add("leaked " + type + records));
  }

  /** Netty notices a leak when it next allocates after the buffer was collected. */
  public static void lookForLeaks() {
    for (int round = 0; round < 2; round++) {
      System.gc();
      ByteBufAllocator.DEFAULT.buffer(1).release();
    }
  }

  public static List<Object> takeFindings() {
    return Stream.generate(FINDINGS::poll).takeWhile(Objects::nonNull).toList();
  }

  /** BlockHound excuses a worker's wait for its next task, unless that began before it came. */
  private static void noteBlocking(String trace) {
    if (!trace.contains("ThreadPoolExecutor.getTask")) {
      FINDINGS.add(trace);
    }
  }

  private static String trace(Throwable error) {
    var text = new StringWriter();
    error.printStackTrace(new PrintWriter(text));
    return text.toString();
  }
}
