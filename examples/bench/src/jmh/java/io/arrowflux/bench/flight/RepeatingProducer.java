package io.arrowflux.bench.flight;

import org.apache.arrow.flight.BackpressureStrategy;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.NoOpFlightProducer;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Serves one batch many times, with zero-copy writes and backpressure, and echoes exchanges. */
final class RepeatingProducer extends NoOpFlightProducer {
  private static final long LONGEST_WAIT_MILLIS = 30_000;

  private final VectorSchemaRoot batch;
  private final int count;

  RepeatingProducer(VectorSchemaRoot batch, int count) {
    this.batch = batch;
    this.count = count;
  }

  @Override
  public void getStream(CallContext context, Ticket ticket, ServerStreamListener out) {
    var backpressure = new BackpressureStrategy.CallbackBackpressureStrategy();
    backpressure.register(out);
    // Readiness is signalled on the call's own thread, so the loop needs another.
    var sender = new Thread(() -> send(out, backpressure));
    sender.setDaemon(true);
    sender.start();
  }

  @Override
  public void doExchange(CallContext context, FlightStream in, ServerStreamListener out) {
    out.start(in.getRoot());
    while (in.next()) {
      out.putNext();
    }
    out.completed();
  }

  private void send(ServerStreamListener out, BackpressureStrategy backpressure) {
    out.setUseZeroCopy(true);
    out.start(batch);
    for (int i = 0; i < count; i++) {
      if (backpressure.waitForListener(LONGEST_WAIT_MILLIS)
          != BackpressureStrategy.WaitResult.READY) {
        out.error(new IllegalStateException("the client stopped reading"));
        return;
      }
      out.putNext();
    }
    out.completed();
  }
}
