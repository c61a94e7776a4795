package io.arrowflux;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.decode.Event;
import io.arrowflux.schema.Schema;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The batches of an {@link InputStream}, read as they are asked for. It blocks its caller.
 *
 * <pre>{@code
 * try (ArrowInput in = ArrowInput.open(process.getInputStream())) {
 *   in.forEachRemaining(batch -> System.out.println(batch.rowCount()));
 * }
 * }</pre>
 *
 * <p>It reads all that {@link ArrowFlux#decode} does, with the same limits. Bad input throws an
 * {@link ArrowException} after every sound batch before it, and a failed read an {@link
 * UncheckedIOException}. The stream needs no buffer of its own.
 */
public final class ArrowInput implements Iterator<RecordBatch>, Closeable {
  private static final int CHUNK_BYTES = 64 << 10;

  private final InputStream stream;
  private final ArrowDecoder decoder;
  private final byte[] chunk = new byte[CHUNK_BYTES];
  private @Nullable RecordBatch next;

  /** Remembered because an InputStream that has thrown may report a normal end on the next read. */
  private @Nullable IOException failure;

  private ArrowInput(InputStream stream, DecodeOptions options) {
    this.stream = Objects.requireNonNull(stream, "stream");
    decoder = ArrowDecoder.create(options.withZeroCopy(false)); // the chunk is reused
  }

  /** Opens with the default options; see {@link #open(InputStream, DecodeOptions)}. */
  public static ArrowInput open(InputStream stream) throws IOException {
    return open(stream, DecodeOptions.defaults());
  }

  /** Reads as far as the schema. If that fails, the stream is closed. */
  public static ArrowInput open(InputStream stream, DecodeOptions options) throws IOException {
    var input = new ArrowInput(stream, options);
    try {
      input.nextEvent();
      return input;
    } catch (IOException | RuntimeException e) {
      try (stream) {
        throw e;
      }
    }
  }

  /** The schema, which is known even if no batch follows. */
  public Schema schema() {
    return decoder.schema().orElseThrow();
  }

  @Override
  public boolean hasNext() {
    try {
      if (next == null && nextEvent() instanceof Event.Rows rows) {
        next = rows.batch();
      }
      return next != null;
    } catch (IOException e) {
      failure = e;
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public RecordBatch next() {
    if (!hasNext()) {
      throw new NoSuchElementException("the stream has ended");
    }
    RecordBatch batch = Objects.requireNonNull(next);
    next = null;
    return batch;
  }

  /** Closes the stream, also before its end. */
  @Override
  public void close() throws IOException {
    next = null;
    failure = new IOException("the input is closed");
    stream.close();
  }

  private Event nextEvent() throws IOException {
    if (failure != null) {
      throw failure;
    }
    Event event = decoder.next();
    while (event == Event.Pause.NEEDS_INPUT) {
      int count = stream.read(chunk);
      if (count < 0) {
        decoder.endInput();
      } else {
        decoder.offer(ByteBuffer.wrap(chunk, 0, count));
      }
      event = decoder.next();
    }
    return event;
  }
}
