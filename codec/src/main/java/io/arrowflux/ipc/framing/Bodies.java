package io.arrowflux.ipc.framing;

import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.format.MessageTable;
import io.arrowflux.memory.Bytes;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Decides how one input's bodies are stored: shared, copied whole, or copied in part. */
final class Bodies {
  /** For a body smaller than this, working out what to skip takes as long as copying all of it. */
  private static final int LEAST_BYTES_TO_SKIP_IN = 8 << 10;

  final DecodeOptions options;
  final MemoryAccount account;
  private final @Nullable ArrayPool pool;
  private @Nullable Message schema;
  private int largest;

  Bodies(DecodeOptions options, MemoryAccount account) {
    this.options = options;
    this.account = account;
    pool = options.reusedMemory() ? new ArrayPool(account.gate() == MemoryGate.NONE) : null;
  }

  /** Notes a finished message, since later bodies depend on it. */
  Message framed(Message message) {
    if (message.kind() == Frame.Kind.SCHEMA) {
      schema = message;
    }
    largest = Math.max(largest, message.storedBody().stored().length());
    return message;
  }

  /** Whether a body that lies whole in one chunk is better taken by {@link #takeWhole}. */
  boolean takesWhole(MessageTable table) {
    return options.zeroCopy()
        || (pool == null && table.bodyLength() < LEAST_BYTES_TO_SKIP_IN)
        || table.bodyLength() == 0;
  }

  /** Moves the input past a body. Null if its memory was refused. */
  @Nullable Body takeWhole(ByteBuffer input, int length) {
    int start = input.position();
    if (!options.zeroCopy() && !account.tryCharge(length)) {
      return null;
    }
    input.position(start + length);
    return options.zeroCopy()
        ? Body.shared(Bytes.viewOf(input, start, length))
        : new Body(Bytes.copyOf(input, start, length), null, length, null);
  }

  /**
   * Starts collecting a body. Batches tend to be alike, so a declared length of up to twice the
   * largest so far is allocated at once.
   */
  PartialBody open(MessageTable table) {
    ArrayPool.Loan loan =
        pool != null && table.kind() == Frame.Kind.RECORD_BATCH ? pool.newLoan() : null;
    return new PartialBody((int) table.bodyLength(), wantedOf(table), 2L * largest, account, loan);
  }

  /** The ranges of the body to keep, or null for the whole body. */
  private @Nullable KeptRanges wantedOf(MessageTable table) {
    return schema == null || table.bodyLength() < LEAST_BYTES_TO_SKIP_IN
        ? null
        : schema.selection().wantedOf(table);
  }
}
