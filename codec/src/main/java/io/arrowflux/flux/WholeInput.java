package io.arrowflux.flux;

import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.framing.Message;
import io.arrowflux.ipc.framing.MessageOrder;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The input of a source that emits whole messages. */
final class WholeInput<I> implements MessageInput<I> {
  private final AtomicReference<@Nullable I> held = new AtomicReference<>();
  private final Function<I, Message> admit;
  private final Runnable requireEnd;

  private WholeInput(Function<I, Message> admit, Runnable requireEnd) {
    this.admit = admit;
    this.requireEnd = requireEnd;
  }

  /** For messages that our own framer has checked. */
  static WholeInput<Message> ofMessages() {
    return new WholeInput<>(message -> message, () -> {});
  }

  static WholeInput<Frame> ofFrames(DecodeOptions options) {
    var order = new MessageOrder(options);
    return new WholeInput<>(order::admit, order::requireEnd);
  }

  @Override
  public void offer(I item, Runnable progress) {
    held.set(item);
  }

  @Override
  public @Nullable Message poll() {
    I item = held.getAndSet(null);
    return item == null ? null : admit.apply(item);
  }

  @Override
  public @Nullable Message pollAfterEnd() {
    requireEnd.run();
    return null;
  }
}
