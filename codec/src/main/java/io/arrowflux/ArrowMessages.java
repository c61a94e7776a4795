package io.arrowflux;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.compression.Work;
import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.decode.Framer;
import io.arrowflux.ipc.decode.Message;
import io.arrowflux.ipc.decode.StreamReader;
import io.arrowflux.ipc.encode.StreamWriter;
import io.arrowflux.memory.Bytes;
import io.arrowflux.schema.Schema;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Encodes and decodes one message at a time, for queues and RPC. All is synchronous, and
 * compression runs on the calling thread. Buffers' positions are not moved.
 *
 * <p>A <em>stream</em> is self-contained, and any Arrow library reads it. A <em>bare batch</em> is
 * smaller, and needs its schema given separately.
 */
public final class ArrowMessages {
  private ArrowMessages() {}

  /** One batch as a self-contained stream. */
  public static byte[] encodeStream(RecordBatch batch) {
    return encodeStream(batch, EncodeOptions.defaults());
  }

  /** One batch as a self-contained stream. */
  public static byte[] encodeStream(RecordBatch batch, EncodeOptions options) {
    return encodeStream(batch.schema(), List.of(batch), options);
  }

  /** Any number of batches as a self-contained stream or, if the options say so, a file. */
  public static byte[] encodeStream(
      Schema schema, List<RecordBatch> batches, EncodeOptions options) {
    var writer = new StreamWriter(schema, options);
    List<ByteBuffer> chunks = new ArrayList<>();
    for (RecordBatch batch : batches) {
      Work.runHere(writer.write(batch));
      chunks.addAll(drain(writer));
    }
    Work.runHere(writer.finish());
    chunks.addAll(drain(writer));
    return join(chunks);
  }

  /** The batches of a whole stream or file. */
  public static List<RecordBatch> decodeStream(ByteBuffer bytes) {
    return decodeStream(bytes, DecodeOptions.defaults());
  }

  /** The batches of a whole stream or file. */
  public static List<RecordBatch> decodeStream(ByteBuffer bytes, DecodeOptions options) {
    return read(
        bytes,
        Framer.create(options),
        new StreamReader(options, false),
        RecordBatch.class,
        Integer.MAX_VALUE,
        options);
  }

  /** A schema as one message, to go with bare batches. */
  public static byte[] encodeSchema(Schema schema) {
    return join(drain(new StreamWriter(schema, EncodeOptions.defaults())));
  }

  /** The schema of a schema message, a stream or a file. */
  public static Schema decodeSchema(ByteBuffer bytes) {
    DecodeOptions options = DecodeOptions.defaults();
    return read(
            bytes,
            Framer.create(options),
            new StreamReader(options, false),
            Schema.class,
            1,
            options)
        .get(0);
  }

  /** A bare batch; see {@link #encodeBatch(RecordBatch, EncodeOptions)}. */
  public static byte[] encodeBatch(RecordBatch batch) {
    return encodeBatch(batch, EncodeOptions.defaults());
  }

  /** A bare batch: its message, after those of any dictionaries that it uses. */
  public static byte[] encodeBatch(RecordBatch batch, EncodeOptions options) {
    var writer = new StreamWriter(batch.schema(), options.withFormat(Format.STREAM));
    drain(writer); // the schema
    Work.runHere(writer.write(batch));
    return join(drain(writer));
  }

  /** A bare batch; see {@link #decodeBatch(Schema, ByteBuffer, DecodeOptions)}. */
  public static RecordBatch decodeBatch(Schema schema, ByteBuffer bytes) {
    return decodeBatch(schema, bytes, DecodeOptions.defaults());
  }

  /**
   * A bare batch, as {@link #encodeBatch} writes it and BigQuery sends it. If it has dictionaries,
   * give the schema that it was written with, since their ids count here.
   *
   * @throws ArrowException unless the bytes hold exactly one batch that fits the schema
   */
  public static RecordBatch decodeBatch(Schema schema, ByteBuffer bytes, DecodeOptions options) {

    var reader = new StreamReader(options, false);
    reader.start(
        StreamWriter.keepsDictionaryIds(schema)
            ? schema
            : decodeSchema(ByteBuffer.wrap(encodeSchema(schema))));
    List<RecordBatch> batches =
        read(
            bytes,
            Framer.afterSchema(options.withRequireEndMarker(false)),
            reader,
            RecordBatch.class,
            Integer.MAX_VALUE,
            options);
    if (batches.size() != 1) {
      throw ArrowException.Kind.MISMATCH.because(
          "expected one record batch, found %d", batches.size());
    }
    return batches.get(0);
  }

  private static <T> List<T> read(
      ByteBuffer bytes,
      Framer framer,
      StreamReader reader,
      Class<T> wanted,
      int most,
      DecodeOptions options) {
    ByteBuffer input = bytes.duplicate();
    List<T> found = new ArrayList<>();
    boolean stopped = false;
    while (found.size() < most) {
      Message message = reader.resume();
      if (message == null && !stopped) {
        message = input.hasRemaining() ? framer.next(input) : null;
        message = message == null ? framer.nextAfterEnd() : message;
      }
      if (message == null) {
        break;
      }
      stopped |= options.stopAtEndMarker() && message.kind() == Frame.Kind.END;
      Work.runHere(reader.accept(message));
      Object item = reader.poll();
      if (wanted.isInstance(item)) {
        found.add(wanted.cast(item));
      }
    }
    return List.copyOf(found);
  }

  private static List<ByteBuffer> drain(StreamWriter writer) {
    return Stream.generate(writer::poll).takeWhile(Objects::nonNull).toList();
  }

  private static byte[] join(List<ByteBuffer> chunks) {
    long length = chunks.stream().mapToLong(ByteBuffer::remaining).sum();
    if (length > Bytes.MAX_LENGTH) {
      throw ArrowException.Kind.LIMIT_EXCEEDED.because(
          "%d bytes do not fit one array; use ArrowFlux.encode", length);
    }
    ByteBuffer joined = ByteBuffer.allocate((int) length);
    chunks.forEach(joined::put);
    return joined.array();
  }
}
