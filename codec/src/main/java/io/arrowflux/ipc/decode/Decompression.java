package io.arrowflux.ipc.decode;

import io.arrowflux.compression.Codec;
import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.format.Framing;
import io.arrowflux.ipc.format.Limits;
import io.arrowflux.ipc.framing.ArrayPool;
import io.arrowflux.ipc.framing.Message;
import io.arrowflux.memory.Bytes;
import io.arrowflux.work.Work;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The jobs that decompress the selected columns' buffers, and what they produce. */
final class Decompression {
  /** Starting a job takes about as long as decompressing this many bytes. */
  private static final int JOB_BYTES = 256;

  private record Job(int buffer, Bytes frame, int start, int length, String column) {}

  private final Codec codec;
  private final Message message;
  private final @Nullable Bytes[] buffers;
  private final List<Job> jobs = new ArrayList<>();
  private long totalBytes;

  /** Checks the announced lengths. Nothing is allocated for them yet. */
  Decompression(Codec codec, BatchBody body, Message message) {
    this.codec = codec;
    this.message = message;
    buffers = new Bytes[body.table.bufferCount()];
    long storedBytes = 0;
    for (int column = 0; column < body.plan.positions.length; column++) {
      int position = body.plan.positions[column];
      String name = body.plan.schema.field(column).name();
      try {
        for (int buffer = body.first(position); buffer < body.first(position + 1); buffer++) {
          if (buffers[buffer] == null) {
            Bytes stored = body.storedBuffer(buffer);
            storedBytes += stored.length();
            body.checkOverlap(storedBytes);
            buffers[buffer] = plan(buffer, stored, name, body.plan.options);
          }
        }
      } catch (ArrowException e) {
        throw e.inField(name);
      }
    }
  }

  /** The largest jobs come first, so that threads that share them finish together. */
  List<Runnable> jobs() {
    ArrayPool.Loan loan = message.storedBody().loan();
    byte[] lent = loan == null ? null : loan.take((int) totalBytes);
    return jobs.stream()
        .sorted(Comparator.comparingInt(job -> -job.frame.length()))
        .<Runnable>map(job -> () -> run(job, loan, lent))
        .toList();
  }

  /** Buffers that are stored as they are make no job, but still have to be checked. */
  Work.Weight weight() {
    return codec.weigh(
        jobs.size(), Math.max(message.storedSize(), totalBytes + (long) JOB_BYTES * jobs.size()));
  }

  Bytes buffer(int index) {
    return Objects.requireNonNull(buffers[index]);
  }

  long totalBytes() {
    return totalBytes;
  }

  /** Returns the buffer if it needs no work, or else a stand-in that its job replaces. */
  private Bytes plan(int buffer, Bytes stored, String column, DecodeOptions options) {
    if (stored.length() == 0) {
      return stored;
    }
    if (stored.length() < Long.BYTES) {
      throw ArrowException.Kind.MALFORMED.because(
          "a compressed buffer of %d bytes has no room for its length", stored.length());
    }
    long length = stored.getLong(0);
    Bytes frame = stored.slice(Long.BYTES, stored.length() - Long.BYTES);
    if (length == Framing.STORED_RAW || (length == 0 && frame.length() == 0)) {
      return frame;
    }
    Limits.checkDecompressed(length, options);
    if (length < 0 || length > (long) frame.length() * codec.greatestRatio()) {
      throw ArrowException.Kind.MALFORMED.because(
          "%d compressed bytes cannot have the uncompressed length %d", frame.length(), length);
    }
    totalBytes += length;
    Limits.checkDecompressed(totalBytes, options);
    jobs.add(new Job(buffer, frame, (int) (totalBytes - length), (int) length, column));
    return Bytes.EMPTY;
  }

  /**
   * Buffers lie end to end in a lent array. Otherwise each has its own, which can be freed alone.
   */
  private void run(Job job, ArrayPool.@Nullable Loan loan, byte @Nullable [] lent) {
    byte[] output = lent == null ? new byte[job.length] : lent;
    int start = lent == null ? 0 : job.start;
    try {
      codec.decompress(job.frame, output, start, start + job.length);
      buffers[job.buffer] = loan == null ? Bytes.of(output) : loan.view(output, start, job.length);
    } catch (ArrowException e) {
      throw message.locate(e.inField(job.column));
    }
  }
}
