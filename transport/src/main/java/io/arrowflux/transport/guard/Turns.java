package io.arrowflux.transport.guard;

import io.arrowflux.flux.Pace;
import io.arrowflux.transport.channel.Channels;
import io.netty.channel.EventLoop;

/**
 * Makes a source that is always ready yield the event loop, even if its batches lead to no output.
 */
final class Turns implements Pace {
  private final EventLoop loop;

  // Accessed only on the event loop.
  private boolean inTurn;
  private long turnStart;

  Turns(EventLoop loop) {
    this.loop = loop;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // the tasks handle their own failures
  public boolean mayAsk(Runnable later) {
    if (!loop.inEventLoop()) {
      return true;
    }
    if (!inTurn) {
      inTurn = true;
      turnStart = System.nanoTime();
      loop.execute(() -> inTurn = false);
    } else if (System.nanoTime() - turnStart > Channels.TURN_NANOS) {
      Channels.afterOthers(loop, later);
      return false;
    }
    return true;
  }
}
