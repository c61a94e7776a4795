package io.arrowflux.bench;

import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** What a benchmark computed. JMH reports it, so that the two sides can be held to the same. */
@State(Scope.Thread)
@AuxCounters(AuxCounters.Type.EVENTS)
public class Answer {
  /** JMH reports a double, which holds this many bits exactly. */
  private static final long EXACT_BITS = (1L << 52) - 1;

  public long answer;

  void is(long value) {
    answer = value & EXACT_BITS;
  }
}
