package io.arrowflux.flux;

import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.decode.Decoder;
import io.arrowflux.ipc.decode.Event;
import io.arrowflux.ipc.framing.MemoryAccount;
import io.arrowflux.ipc.framing.MemoryGate;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.Exceptions;
import reactor.util.context.Context;

/**
 * One pass over one input, from an {@link Inlet} through a {@link Decoder}. Subscribers take turns
 * at it, each through an {@link Outlet}: one for a schema, the next for that schema's batches, and
 * so on. The source is asked for more only when an outlet has demand.
 */
final class DecodeSession<I> extends DrainLoop {
  /** What is decoded, under which options and gate. */
  record Source<I>(
      Publisher<? extends I> items,
      Function<MemoryAccount, MessageInput<I>> inputs,
      DecodeOptions options,
      MemoryGate gate) {}

  private final Publisher<? extends I> items;
  private final MemoryAccount account;
  private final Inlet<I> inlet;
  private final Workers workers;
  private final Consumer<Throwable> lastResort;
  private final Queue<Outlet<?>> outlets = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean subscribed = new AtomicBoolean();
  private volatile boolean closed;

  // Accessed only from the drain loop.
  private @Nullable Decoder decoder;
  private @Nullable Outlet<?> outlet;
  private @Nullable Event next;
  private @Nullable Throwable error;

  /**
   * The bytes charged for delivered items. They stay charged until the subscriber requests more.
   */
  private long deliveredBytes;

  private boolean deliveredRows;

  /** {@code lastResort} takes what a subscriber throws when no outlet is left to fail. */
  DecodeSession(
      Source<I> source, Decoder.Mode mode, Context context, Consumer<Throwable> lastResort) {
    this.lastResort = lastResort;
    items = source.items;
    account = new MemoryAccount(source.gate, this::drain);
    inlet = new Inlet<>(source.inputs.apply(account), context, source.gate, this::drain);
    decoder = new Decoder(inlet, mode, source.options, account);
    workers = new Workers(source.options::scheduler, this::drain);
  }

  /** Makes this outlet the current one, and ends the previous outlet. */
  void attach(Outlet<?> newOutlet) {
    outlets.add(newOutlet);
    if (subscribed.compareAndSet(false, true)) {
      items.subscribe(inlet);
    }
    drain();
  }

  void close() {
    closed = true;
    stopInput();
    drain();
  }

  @Override
  protected void step() {
    while (true) {
      if (closed) {
        decoder = null;
        next = null;
      }
      if (outlet != null && (closed || !outlets.isEmpty())) {
        outlet.evict();
      }
      if (outlet == null || outlet.isDone()) {
        outlet = outlets.poll();
        if (outlet == null) {
          return;
        }
      } else if (next != null) {
        if (outlet.offer(next)) {
          deliveredBytes += next.chargedBytes();
          deliveredRows |= next instanceof Event.Rows;
          next.expire();
          next = null;
        } else if (!outlet.isDone()) {
          return;
        }
      } else if (decoder == null) {
        outlet.terminate(error);
      } else if (!advance(decoder, outlet.hasDemand())) {
        return;
      }
    }
  }

  @Override
  protected void afterDrain() {
    inlet.sendRequest();
  }

  @Override
  protected void abort(Throwable thrown) {
    next = null;
    finish(thrown);
    if (outlet == null || outlet.isDone()) {
      lastResort.accept(thrown);
    } else {
      outlet.terminate(thrown);
    }
  }

  /** Returns false if it has to wait. */
  private boolean advance(Decoder from, boolean demand) {
    try {
      if (demand) {
        account.adjust(-deliveredBytes);
        deliveredBytes = 0;
        if (deliveredRows) {
          deliveredRows = false;
          account.gate().batchDone();
        }
      }
      account.gate().setWanted(demand);
      Event event = from.next(demand);
      if (event instanceof Event.Task task) {
        workers.start(task.work());
      } else if (event == Event.Pause.END) {
        finish(null);
      } else if (event instanceof Event.Pause) {
        if (demand && event == Event.Pause.NEEDS_INPUT) {
          inlet.demand();
        }
        return false;
      } else {
        next = event;
      }
    } catch (Throwable e) {
      finish(Exceptions.unwrap(e));
    }
    return true;
  }

  private void finish(@Nullable Throwable failure) {
    decoder = null;
    error = failure;
    stopInput();
  }

  private void stopInput() {
    workers.stop();
    inlet.close();
  }
}
