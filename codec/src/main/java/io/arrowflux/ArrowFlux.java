package io.arrowflux;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.file.PathSink;
import io.arrowflux.file.PathSource;
import io.arrowflux.flux.Decoding;
import io.arrowflux.flux.Encoding;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.schema.Schema;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Decodes and encodes Arrow IPC without blocking, under backpressure.
 *
 * <pre>{@code
 * Flux<RecordBatch> batches = ArrowFlux.decode(bytes);
 * Flux<ByteBuffer> slimmer = ArrowFlux.decode(bytes, in -> ArrowFlux.encode(in.select("sym")));
 * }</pre>
 *
 * <p>Each subscription has its own state. Bad input fails with an {@link ArrowException}, after
 * every sound batch before it was delivered.
 *
 * <p>A chunk is borrowed only during {@code onNext}, so its source may then reuse it, as Reactor
 * Netty and Spring do. Decoding therefore fails at once, with an {@link IllegalStateException}, if
 * such chunks come through an operator that queues. Put {@code publishOn} or {@code flatMap} after
 * {@code decode}.
 */
public final class ArrowFlux {
  private ArrowFlux() {}

  /** Decodes with the default options; see {@link #decode(Publisher, DecodeOptions)}. */
  public static Flux<RecordBatch> decode(Publisher<? extends ByteBuffer> bytes) {
    return decode(bytes, DecodeOptions.defaults());
  }

  /**
   * Decodes a stream or a file, cut into chunks anywhere. Further streams with the same fields
   * continue the Flux. The chunks' positions are not moved.
   */
  public static Flux<RecordBatch> decode(
      Publisher<? extends ByteBuffer> bytes, DecodeOptions options) {
    return Decoding.ofChunks(bytes, options).batches();
  }

  /** Decodes with the default options; see {@link #decode(Publisher, DecodeOptions, Function)}. */
  public static <T> Flux<T> decode(
      Publisher<? extends ByteBuffer> bytes, Function<ArrowStream, ? extends Publisher<T>> scope) {
    return decode(bytes, DecodeOptions.defaults(), scope);
  }

  /**
   * Decodes, and provides the schema even if no batch follows. The {@code scope} function is called
   * when the schema arrives, and may subscribe to the batches once. The source is cancelled when
   * the publisher that the function returns terminates.
   */
  public static <T> Flux<T> decode(
      Publisher<? extends ByteBuffer> bytes,
      DecodeOptions options,
      Function<ArrowStream, ? extends Publisher<T>> scope) {
    return Decoding.ofChunks(bytes, options).scoped(withStream(scope));
  }

  /** With the default options; see {@link #decodeEach(Publisher, DecodeOptions, Function)}. */
  public static <T> Flux<T> decodeEach(
      Publisher<? extends ByteBuffer> bytes, Function<ArrowStream, ? extends Publisher<T>> scope) {
    return decodeEach(bytes, DecodeOptions.defaults(), scope);
  }

  /**
   * Decodes streams that follow one another, calling the scope each time that the schema changes.
   * Batches that the scope does not consume are skipped.
   */
  public static <T> Flux<T> decodeEach(
      Publisher<? extends ByteBuffer> bytes,
      DecodeOptions options,
      Function<ArrowStream, ? extends Publisher<T>> scope) {
    return Decoding.ofChunks(bytes, options).eachScoped(withStream(scope));
  }

  /** Encodes with the default options; see {@link #encode(ArrowStream, EncodeOptions)}. */
  public static Flux<ByteBuffer> encode(ArrowStream stream) {
    return encode(stream, EncodeOptions.defaults());
  }

  /**
   * Encodes into read-only chunks of at most 64 KiB, which never change and may be kept. The schema
   * goes out at once, and each batch as soon as it comes. A batch with other fields is an error. If
   * the stream fails after its first byte, the last chunk is {@link ArrowMessages#failureMarker},
   * so that any reader fails too.
   */
  public static Flux<ByteBuffer> encode(ArrowStream stream, EncodeOptions options) {
    return Encoding.encode(stream.schema(), stream.batches(), options);
  }

  /** Encodes with the default options; see {@link #encode(ArrowStream, EncodeOptions)}. */
  public static Flux<ByteBuffer> encode(Schema schema, Publisher<RecordBatch> batches) {
    return encode(ArrowStream.of(schema, batches));
  }

  /** See {@link #encode(ArrowStream, EncodeOptions)}. */
  public static Flux<ByteBuffer> encode(
      Schema schema, Publisher<RecordBatch> batches, EncodeOptions options) {
    return encode(ArrowStream.of(schema, batches), options);
  }

  /** Encodes with the default options; see {@link #encode(Publisher, EncodeOptions)}. */
  public static Flux<ByteBuffer> encode(Publisher<RecordBatch> batches) {
    return encode(batches, EncodeOptions.defaults());
  }

  /** Encodes with the first batch's schema. With no batch, the stream has no columns. */
  public static Flux<ByteBuffer> encode(Publisher<RecordBatch> batches, EncodeOptions options) {
    return Encoding.encode(null, batches, options);
  }

  /** Reads with the default options; see {@link #read(Path, DecodeOptions)}. */
  public static Flux<RecordBatch> read(Path path) {
    return read(path, DecodeOptions.defaults());
  }

  /**
   * Reads a file of any size by its footer, or a stream front to back. Reading happens on {@code
   * Schedulers.boundedElastic()}, and can fail with an {@link java.io.IOException}.
   *
   * <p>With {@link DecodeOptions#withZeroCopy}, the file is mapped and the batches are views of it.
   * The file may then be replaced, as {@link #write} does, but not changed in place: the batches
   * would show the new bytes, and throw an {@link InternalError} when read past the end of a
   * truncated file.
   */
  public static Flux<RecordBatch> read(Path path, DecodeOptions options) {
    return Decoding.ofMessages(PathSource.messages(path, options), options).batches();
  }

  /** Reads with the default options; see {@link #read(Path, DecodeOptions, Function)}. */
  public static <T> Flux<T> read(Path path, Function<ArrowStream, ? extends Publisher<T>> scope) {
    return read(path, DecodeOptions.defaults(), scope);
  }

  /** Reads a path within a scope, as {@link #decode(Publisher, DecodeOptions, Function)} does. */
  public static <T> Flux<T> read(
      Path path, DecodeOptions options, Function<ArrowStream, ? extends Publisher<T>> scope) {
    return Decoding.ofMessages(PathSource.messages(path, options), options)
        .scoped(withStream(scope));
  }

  /** Writes the streaming format; see {@link #write(Path, ArrowStream, EncodeOptions)}. */
  public static Mono<Void> write(Path path, ArrowStream stream) {
    return write(path, stream, EncodeOptions.defaults());
  }

  /**
   * Writes to a path, on {@code Schedulers.boundedElastic()}. The file appears under its name, in
   * place of any that was there, only when it is complete and on disk.
   */
  public static Mono<Void> write(Path path, ArrowStream stream, EncodeOptions options) {
    return PathSink.write(path, encode(stream, options));
  }

  /** Frames with the default options; see {@link #frames(Publisher, DecodeOptions)}. */
  public static Flux<Frame> frames(Publisher<? extends ByteBuffer> bytes) {
    return frames(bytes, DecodeOptions.defaults());
  }

  /**
   * Cuts bytes into whole messages, for relays and tools that do not read columns. In a file,
   * dictionaries may follow the batches that use them.
   */
  public static Flux<Frame> frames(Publisher<? extends ByteBuffer> bytes, DecodeOptions options) {
    return Decoding.ofChunks(bytes, options).frames();
  }

  /** Frames with the default options; see {@link #frames(Path, DecodeOptions)}. */
  public static Flux<Frame> frames(Path path) {
    return frames(path, DecodeOptions.defaults());
  }

  /**
   * The messages at a path, as {@link #read} finds them: in a file, the dictionaries come first.
   */
  public static Flux<Frame> frames(Path path, DecodeOptions options) {
    return Decoding.ofMessages(PathSource.messages(path, options), options).frames();
  }

  /** Encodes with the default options; see {@link #encodeFrames(ArrowStream, EncodeOptions)}. */
  public static Flux<Frame> encodeFrames(ArrowStream stream) {
    return encodeFrames(stream, EncodeOptions.defaults());
  }

  /**
   * Encodes into whole messages, for gRPC, RSocket or a queue: the schema, each batch after its
   * dictionaries, and the end. The messages are always in the streaming format, even if the options
   * name the file format.
   */
  public static Flux<Frame> encodeFrames(ArrowStream stream, EncodeOptions options) {
    return Encoding.frames(stream.schema(), stream.batches(), options);
  }

  /** Decodes with the default options; see {@link #decodeFrames(Publisher, DecodeOptions)}. */
  public static Flux<RecordBatch> decodeFrames(Publisher<? extends Frame> frames) {
    return decodeFrames(frames, DecodeOptions.defaults());
  }

  /**
   * Decodes whole messages, with the same dictionaries, compression and checks as for bytes. {@link
   * ArrowMessages#frame} builds a frame from the metadata and body that you have received.
   */
  public static Flux<RecordBatch> decodeFrames(
      Publisher<? extends Frame> frames, DecodeOptions options) {
    return Decoding.ofFrames(frames, options).batches();
  }

  /** With the default options; see {@link #decodeFrames(Publisher, DecodeOptions, Function)}. */
  public static <T> Flux<T> decodeFrames(
      Publisher<? extends Frame> frames, Function<ArrowStream, ? extends Publisher<T>> scope) {
    return decodeFrames(frames, DecodeOptions.defaults(), scope);
  }

  /** Decodes frames in a scope, as {@link #decode(Publisher, DecodeOptions, Function)} does. */
  public static <T> Flux<T> decodeFrames(
      Publisher<? extends Frame> frames,
      DecodeOptions options,
      Function<ArrowStream, ? extends Publisher<T>> scope) {
    return Decoding.ofFrames(frames, options).scoped(withStream(scope));
  }

  /**
   * Writes frames as bytes in the current IPC framing, with their metadata and bodies untouched.
   */
  public static Flux<ByteBuffer> unframe(Publisher<? extends Frame> frames) {
    return Encoding.unframe(frames);
  }

  /** {@link ArrowStream#rebatch(RebatchOptions)} for use with {@link Flux#transform}. */
  public static Function<Flux<RecordBatch>, Flux<RecordBatch>> rebatch(RebatchOptions options) {
    return options::applyTo;
  }

  private static <T> Decoding.Scope<T> withStream(
      Function<ArrowStream, ? extends Publisher<T>> scope) {
    Objects.requireNonNull(scope, "scope");
    return (schema, batches) -> scope.apply(ArrowStream.of(schema, batches));
  }
}
