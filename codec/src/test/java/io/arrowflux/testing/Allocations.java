package io.arrowflux.testing;

import java.lang.management.ManagementFactory;

/** Measures work by the memory that it allocates, which unlike time is the same in every run. */
public final class Allocations {
  private Allocations() {}

  public static long of(Runnable work) {
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    work.run();
    return threads.getCurrentThreadAllocatedBytes() - before;
  }
}
