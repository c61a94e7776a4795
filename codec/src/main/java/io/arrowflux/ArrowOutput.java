package io.arrowflux;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.schema.Schema;
import java.io.Closeable;
import java.io.Flushable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * Writes batches to an {@link OutputStream}. It blocks its caller.
 *
 * <pre>{@code
 * try (ArrowOutput out = ArrowOutput.open(stream, schema)) {
 *   out.write(batch);
 *   out.finish();
 * }
 * }</pre>
 *
 * <h2>Pitfalls</h2>
 *
 * <p>Only {@link #finish} says that all went well, since {@link #close} also runs when an exception
 * leaves the block. Closing without it makes every reader fail.
 */
public final class ArrowOutput implements Closeable, Flushable {
  private enum State {
    OPEN,
    /** A batch was rejected. The output so far ends on a message boundary. */
    REFUSED,
    /**
     * The OutputStream failed, possibly in the middle of a message. Any further bytes could be
     * mistaken for the rest of that message.
     */
    BROKEN,
    FINISHED,
    CLOSED
  }

  private final OutputStream stream;
  private final ArrowEncoder encoder;
  private byte[] copy = {};
  private State state = State.OPEN;

  private ArrowOutput(OutputStream stream, ArrowEncoder encoder) {
    this.stream = Objects.requireNonNull(stream, "stream");
    this.encoder = encoder;
  }

  /** Opens with the default options; see {@link #open(OutputStream, Schema, EncodeOptions)}. */
  public static ArrowOutput open(OutputStream stream, Schema schema) throws IOException {
    return open(stream, schema, EncodeOptions.defaults());
  }

  /** Writes the schema. If that fails, the stream is closed. */
  public static ArrowOutput open(OutputStream stream, Schema schema, EncodeOptions options)
      throws IOException {
    try {
      var output = new ArrowOutput(stream, ArrowEncoder.create(schema, options));
      output.send(output.encoder::start);
      return output;
    } catch (IOException | RuntimeException e) {
      try (stream) {
        throw e;
      }
    }
  }

  /**
   * Writes a batch with the schema's fields. After any failure, the only valid call is {@link
   * #close}.
   */
  public void write(RecordBatch batch) throws IOException {
    send(() -> encoder.encode(batch));
  }

  /**
   * Flushes the underlying stream, for a reader that is waiting. This class buffers nothing itself.
   */
  @Override
  public void flush() throws IOException {
    stream.flush();
  }

  /** Writes the end marker and a file's footer, and flushes. The stream stays open. */
  public void finish() throws IOException {
    send(encoder::finish);
    state = State.FINISHED;
    stream.flush();
  }

  /**
   * Closes the stream. If {@link #finish} was not called, it first writes the failure marker.
   *
   * @throws IllegalStateException if nothing had failed, yet {@link #finish} was not called
   */
  @Override
  public void close() throws IOException {
    State before = state;
    if (before == State.CLOSED) {
      return;
    }
    state = State.CLOSED;
    try (stream) {
      if (before == State.OPEN || before == State.REFUSED) {
        writeChunk(ArrowMessages.failureMarker());
      }
    }
    if (before == State.OPEN) {
      throw new IllegalStateException("closed without finish(), so the output is marked as failed");
    }
  }

  private void send(Supplier<List<ByteBuffer>> encode) throws IOException {
    if (state != State.OPEN) {
      throw new IllegalStateException("nothing can be written to an output that is " + state);
    }
    state = State.REFUSED;
    List<ByteBuffer> chunks = encode.get();
    state = State.BROKEN;
    for (ByteBuffer chunk : chunks) {
      writeChunk(chunk);
    }
    state = State.OPEN;
  }

  private void writeChunk(ByteBuffer chunk) throws IOException {
    int length = chunk.remaining();
    if (copy.length < length) {
      copy = new byte[length];
    }
    chunk.get(copy, 0, length);
    stream.write(copy, 0, length);
  }
}
