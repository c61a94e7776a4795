package io.arrowflux.ipc.decode;

import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.format.Limits;
import io.arrowflux.ipc.framing.Message;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The batches of a file, read front to back, that came before their dictionaries. */
final class EarlyBatches {
  private final DecodeOptions options;
  private final Deque<Message> batches = new ArrayDeque<>(0);
  private long bytes;

  /** Whether the file has no dictionary or delta still to come. */
  private boolean dictionariesAreFinal;

  private boolean awaitsTheEnd;

  EarlyBatches(DecodeOptions options) {
    this.options = options;
  }

  /** Puts a file's batch aside if it cannot be read yet. */
  boolean holds(Message batch, Dictionaries dictionaries) {
    boolean mustWait = !areDue(dictionaries);
    if (batch.origin() == Message.Origin.FOOTER && !dictionariesAreFinal) {
      dictionariesAreFinal = true;
      mustWait = !batches.isEmpty();
    }
    if (mustWait) {
      batches.addLast(counted(batch));
    }
    return mustWait;
  }

  /** Whether values that a batch uses may be yet to come. */
  boolean mayAwaitMore(Message batch, Dictionaries dictionaries) {
    return batch.isInFile() && !dictionariesAreFinal && !dictionaries.neededIds().isEmpty();
  }

  /** For a batch that has proved to use such values. */
  void awaitTheEnd(Message batch) {
    awaitsTheEnd = true;
    batches.addFirst(counted(batch));
  }

  void setDictionariesFinal(boolean areFinal) {
    dictionariesAreFinal = areFinal;
  }

  @Nullable Message nextDue(Dictionaries dictionaries) {
    if (batches.isEmpty() || !areDue(dictionaries)) {
      return null;
    }
    Message batch = batches.remove();
    bytes -= batch.storedSize() + Message.OVERHEAD;
    return batch;
  }

  void checkWith(long furtherBytes) {
    if (!batches.isEmpty()) {
      try {
        Limits.checkGathered(bytes + furtherBytes, options);
      } catch (ArrowException e) {
        throw batches.getLast().locate(e);
      }
    }
  }

  private boolean areDue(Dictionaries dictionaries) {
    return dictionariesAreFinal || (!awaitsTheEnd && dictionaries.haveAllArrived());
  }

  private Message counted(Message batch) {
    bytes += batch.storedSize() + Message.OVERHEAD;
    Limits.checkGathered(bytes, options);
    return batch;
  }
}
