package io.arrowflux.compression;

import io.arrowflux.work.Work;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A small pool of objects that are costly to make, kept for the next job on any thread. */
final class Spares<T> {
  private final AtomicReferenceArray<@Nullable T> slots =
      new AtomicReferenceArray<>(Work.threads());
  private final Supplier<T> make;
  private final Consumer<T> discard;

  Spares(Supplier<T> make, Consumer<T> discard) {
    this.make = make;
    this.discard = discard;
  }

  T take() {
    for (int slot = 0; slot < slots.length(); slot++) {
      T spare = slots.getAndSet(slot, null);
      if (spare != null) {
        return spare;
      }
    }
    return make.get();
  }

  void giveBack(T spare) {
    for (int slot = 0; slot < slots.length(); slot++) {
      if (slots.compareAndSet(slot, null, spare)) {
        return;
      }
    }
    discard.accept(spare);
  }
}
