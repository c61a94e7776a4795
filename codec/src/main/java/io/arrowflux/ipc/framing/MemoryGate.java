package io.arrowflux.ipc.framing;

import io.arrowflux.schema.Metadata;

/**
 * Is asked before a decoder takes memory, and told when it waits for its peer. A transport passes
 * one for each stream. Calls may come from any thread, and one that throws fails the stream.
 *
 * <p>A decoder that ends does not give back what it holds: the last batch may still be in use, so
 * the guard's owner settles the account when the call is over.
 */
public interface MemoryGate {
  /** Allows everything. */
  MemoryGate NONE = new MemoryGate() {};

  /**
   * Asks for memory that is about to be allocated.
   *
   * @param whole what a message that grows in steps says it will come to, and otherwise the same
   * @param retry run after a refusal, when it is worth asking again; the decoder may ask sooner
   */
  default boolean tryCharge(long bytes, long whole, Runnable retry) {
    return true;
  }

  /**
   * Says whether the subscriber wants a batch now. If not, memory is asked for only to read ahead.
   */
  default void setWanted(boolean wanted) {}

  /** The subscriber has had a batch, and wants the next. */
  default void batchDone() {}

  /**
   * Charges memory that cannot be refused: the rest of a borrowed chunk, or a frame that has
   * already arrived.
   */
  default void charge(long bytes) {}

  /** Gives back memory that was charged. */
  default void release(long bytes) {}

  /** How much of what is charged belongs to a partly received message, once a chunk is framed. */
  default void holdsPartial(long bytes) {}

  /**
   * Called before each request to the source.
   *
   * @param partialBytes what is held for a partly received message; 0 exactly between messages
   */
  default void awaitInput(long partialBytes) {}

  /** The custom metadata of a schema's message, which is not the schema's own. */
  default void onSchemaMessage(Metadata metadata) {}
}
