package io.arrowflux;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.encode.Encoder;
import io.arrowflux.ipc.format.Framing;
import io.arrowflux.ipc.framing.FileOrder;
import io.arrowflux.ipc.framing.Message;
import io.arrowflux.ipc.framing.Storage;
import io.arrowflux.memory.Bytes;
import io.arrowflux.schema.Metadata;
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
    ArrowEncoder encoder = ArrowEncoder.create(schema, options);
    List<ByteBuffer> chunks = new ArrayList<>();
    batches.forEach(batch -> chunks.addAll(encoder.encode(batch)));
    chunks.addAll(encoder.finish());
    byte[] bytes = join(chunks);
    return options.format() == Format.FILE ? withDictionariesFirst(bytes) : bytes;
  }

  /** The batches of a whole stream or file. */
  public static List<RecordBatch> decodeStream(ByteBuffer bytes) {
    return decodeStream(bytes, DecodeOptions.defaults());
  }

  /** The batches of a whole stream or file. */
  public static List<RecordBatch> decodeStream(ByteBuffer bytes, DecodeOptions options) {
    return read(ArrowDecoder.create(options.withReusedMemory(false)), bytes);
  }

  /** A schema as one message, to go with bare batches. */
  public static byte[] encodeSchema(Schema schema) {
    // Leave out the promise of an end marker, since this message does not start a stream.
    var encoder = new Encoder(schema, EncodeOptions.defaults(), Metadata.EMPTY);
    return join(Stream.generate(encoder::pollChunk).takeWhile(Objects::nonNull).toList());
  }

  /** The schema of a schema message, a stream or a file. */
  public static Schema decodeSchema(ByteBuffer bytes) {
    ArrowDecoder decoder = ArrowDecoder.create();
    decoder.offer(bytes.duplicate());
    decoder.endInput();
    decoder.next();
    return decoder.schema().orElseThrow();
  }

  /** A bare batch; see {@link #encodeBatch(RecordBatch, EncodeOptions)}. */
  public static byte[] encodeBatch(RecordBatch batch) {
    return encodeBatch(batch, EncodeOptions.defaults());
  }

  /** A bare batch: its message, after those of any dictionaries that it uses. */
  public static byte[] encodeBatch(RecordBatch batch, EncodeOptions options) {
    ArrowEncoder encoder = ArrowEncoder.create(batch.schema(), options.withFormat(Format.STREAM));
    encoder.start();
    return join(encoder.encode(batch));
  }

  /** A bare batch; see {@link #decodeBatch(Schema, ByteBuffer, DecodeOptions)}. */
  public static RecordBatch decodeBatch(Schema schema, ByteBuffer bytes) {
    return decodeBatch(schema, bytes, DecodeOptions.defaults());
  }

  /**
   * A bare batch, as {@link #encodeBatch} writes it and BigQuery sends it. If it has dictionaries,
   * give the schema that it was written with, because dictionaries are matched to fields by their
   * ids.
   *
   * @throws ArrowException unless the bytes hold exactly one batch that fits the schema
   */
  public static RecordBatch decodeBatch(Schema schema, ByteBuffer bytes, DecodeOptions options) {
    Schema written =
        Encoder.keepsDictionaryIds(schema)
            ? schema
            : decodeSchema(ByteBuffer.wrap(encodeSchema(schema)));
    List<RecordBatch> batches =
        read(
            ArrowDecoder.afterSchema(
                written, options.withRequireEndMarker(false).withReusedMemory(false)),
            bytes);
    if (batches.size() != 1) {
      throw ArrowException.Kind.MISMATCH.because(
          "expected one record batch, found %d", batches.size());
    }
    return batches.get(0);
  }

  /**
   * A frame with the default options; see {@link #frame(ByteBuffer, ByteBuffer, DecodeOptions)}.
   */
  public static Frame frame(ByteBuffer metadata, ByteBuffer body) {
    return frame(metadata, body, DecodeOptions.defaults());
  }

  /**
   * Builds a frame from its {@link Frame#metadata} and {@link Frame#body}. If both are empty, the
   * frame is the end marker. The body is copied, unless the options say zero-copy.
   *
   * @throws ArrowException if the metadata is no message, the body too short, or either over a
   *     limit
   */
  public static Frame frame(ByteBuffer metadata, ByteBuffer body, DecodeOptions options) {
    return Message.of(metadata, body, options);
  }

  /**
   * Eight bytes to send between two messages when a stream has failed, before closing. They
   * announce a message that never comes, so every Arrow reader reports a truncated stream instead
   * of a normal end.
   */
  public static ByteBuffer failureMarker() {
    return Framing.FAILURE_MARKER.toByteBuffer();
  }

  private static List<RecordBatch> read(ArrowDecoder decoder, ByteBuffer bytes) {
    List<RecordBatch> batches = new ArrayList<>();
    decoder.decode(bytes.duplicate(), batches::add);
    decoder.finish(batches::add);
    return List.copyOf(batches);
  }

  private static byte[] withDictionariesFirst(byte[] file) {
    Storage storage = (offset, length) -> Bytes.of(file, (int) offset, length);
    FileOrder order = FileOrder.dictionariesFirst(storage, file.length);
    if (order == null) {
      return file;
    }
    List<ByteBuffer> chunks = new ArrayList<>();
    for (FileOrder.Span span : order.spans()) {
      chunks.add(ByteBuffer.wrap(file, (int) span.offset(), (int) span.length()));
    }
    chunks.add(order.ending().toByteBuffer());
    return join(chunks);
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
