package io.arrowflux.ipc.decode;

import io.arrowflux.ipc.framing.Message;
import io.arrowflux.work.Work;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One message on its way through a decoder. */
final class Step {
  final Message message;

  /** Null for a schema or an aside. */
  final @Nullable BatchBody body;

  /** Null if it is quick enough to be read at once. */
  final Work.@Nullable Weight weight;

  /** Memory that reading it takes beyond the message's own. */
  final long furtherBytes;

  /**
   * A snapshot of the dictionaries. It is set if later messages may be read concurrently, so that
   * their dictionary updates do not affect this batch.
   */
  @Nullable DictionaryLookup frozenDictionaries;

  @Nullable Work work;
  @Nullable Event result;

  Step(Message message, @Nullable BatchBody body, Work.@Nullable Weight weight, long furtherBytes) {
    this.message = message;
    this.body = body;
    this.weight = weight;
    this.furtherBytes = furtherBytes;
  }

  List<Runnable> jobs() {
    return body == null ? List.of() : body.jobs();
  }

  long chargedBytes() {
    return message.chargedBytes() + furtherBytes;
  }

  long heldBytes() {
    return message.storedSize() + furtherBytes;
  }
}
