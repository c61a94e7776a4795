package io.arrowflux;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.decode.Decoder;
import io.arrowflux.ipc.decode.Event;
import io.arrowflux.ipc.framing.FramedBytes;
import io.arrowflux.ipc.framing.Framer;
import io.arrowflux.ipc.framing.MemoryAccount;
import io.arrowflux.schema.Schema;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Decodes bytes that you push into it, with no I/O and no Flux: for a Netty handler, a servlet's
 * read listener, or any other callback.
 *
 * <pre>{@code
 * ArrowDecoder decoder = ArrowDecoder.create();
 * decoder.decode(chunk, this::store); // for each chunk
 * decoder.finish(this::store);        // throws if the input was cut short
 * }</pre>
 *
 * <p>It reads all that {@link ArrowFlux#decode} does, with the same limits and errors. All work,
 * decompression too, is done on the calling thread. One thread may use it at a time.
 */
public final class ArrowDecoder {
  private final FramedBytes input;
  private final Decoder decoder;
  private @Nullable Schema schema;
  private boolean finishing;
  private Event last = Event.Pause.NEEDS_INPUT;

  private ArrowDecoder(Framer framer, DecodeOptions options) {
    input = new FramedBytes(framer);
    decoder = new Decoder(input, Decoder.Mode.ONE_SCHEMA, options, MemoryAccount.UNLIMITED);
  }

  /** A decoder with the default options. */
  public static ArrowDecoder create() {
    return create(DecodeOptions.defaults());
  }

  /** A decoder for one stream or file. */
  public static ArrowDecoder create(DecodeOptions options) {
    return new ArrowDecoder(Framer.create(options, MemoryAccount.UNLIMITED), options);
  }

  /** For batches whose schema came separately. */
  static ArrowDecoder afterSchema(Schema schema, DecodeOptions options) {
    var created = new ArrowDecoder(Framer.afterSchema(options), options);
    created.decoder.start(schema);
    return created;
  }

  /**
   * Reads a chunk, cut anywhere, and hands over each batch that is then complete. The chunk's
   * position moves to its limit, and it may then be reused.
   *
   * @return false once the end marker has come, if the options say to stop there; the chunk then
   *     keeps what follows it
   * @throws ArrowException for bad input, after every sound batch before it; and again from then on
   */
  public boolean decode(ByteBuffer chunk, Consumer<? super RecordBatch> batches) {
    if (finishing) {
      throw new IllegalStateException("the decoder has finished");
    }
    offer(chunk);
    deliver(batches);
    return last != Event.Pause.END;
  }

  /**
   * Signals the end of the input. The batches of some files can only be delivered at this point.
   *
   * @throws ArrowException if the input was cut short
   */
  public void finish(Consumer<? super RecordBatch> batches) {
    endInput();
    deliver(batches);
  }

  /** The schema, once it has come. */
  public Optional<Schema> schema() {
    return Optional.ofNullable(schema);
  }

  void offer(ByteBuffer chunk) {
    input.offer(chunk);
  }

  void endInput() {
    finishing = true;
    input.end();
  }

  /** The next event: the start of a stream, a batch, a need for more input, or the end. */
  Event next() {
    last.expire();
    // Drops the last batch, which would keep its dictionaries in memory after they are replaced.
    last = Event.Pause.NEEDS_INPUT;
    last = decoder.nextHere();
    if (last instanceof Event.Start start) {
      schema = start.schema();
    }
    return last;
  }

  private void deliver(Consumer<? super RecordBatch> batches) {
    for (Event event = next(); !(event instanceof Event.Pause); event = next()) {
      if (event instanceof Event.Rows rows) {
        batches.accept(rows.batch());
      }
    }
  }
}
