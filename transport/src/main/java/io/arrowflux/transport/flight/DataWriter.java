package io.arrowflux.transport.flight;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.flux.Encoding;
import io.arrowflux.flux.Stage;
import io.arrowflux.flux.StageOperator;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.framing.MemoryAccount;
import io.arrowflux.protobuf.ProtoWriter;
import io.arrowflux.schema.Schema;
import io.arrowflux.transport.flight.grpc.GrpcFramer;
import io.arrowflux.transport.guard.GuardedCall;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.util.concurrent.Queues;

/** Turns elements into gRPC messages of FlightData. Bodies go out as they lie in their columns. */
final class DataWriter implements Stage<FlightData, ByteBuffer> {
  /** A body up to this size is joined with its head, which is cheaper than a chunk of its own. */
  private static final int SMALL_BODY_BYTES = 4 << 10;

  private static final int BYTES_OF_TAGS = 48;

  private final Method method;
  private final Supplier<EncodeOptions> options;
  private final boolean cuts;
  private final MemoryAccount account;

  /**
   * Those that are not sent yet. The encoder may work on several batches, and keeps their order.
   */
  private final Queue<FlightData> pending = new ArrayDeque<>();

  private final Queue<ByteBuffer> chunks = new ArrayDeque<>();
  private @Nullable FlightDescriptor descriptor;
  private @Nullable Stage<RecordBatch, Frame> encoder;

  private DataWriter(
      Method method,
      @Nullable FlightDescriptor descriptor,
      Supplier<EncodeOptions> options,
      boolean cuts,
      MemoryAccount account) {
    this.cuts = cuts;
    this.method = method;
    this.descriptor = descriptor;
    this.options = options;
    this.account = account;
    if (method == Method.DO_EXCHANGE && descriptor != null) {
      write(null, Payload.EMPTY); // the server may be the one to speak first
    }
  }

  /**
   * A request has a descriptor, and a response has none.
   *
   * @param cuts whether the peer may refuse a message over gRPC's usual limit
   */
  static Flux<ByteBuffer> encode(
      Method method,
      @Nullable FlightDescriptor descriptor,
      Flux<FlightData> elements,
      GuardedCall streams,
      Supplier<EncodeOptions> options,
      boolean cuts) {
    return streams.encode(
        streams.paced(elements, FlightData::batch),
        FlightData::batch,
        (counted, guard) ->
            new StageOperator<FlightData, ByteBuffer>(
                counted,
                wake ->
                    new DataWriter(
                        method, descriptor, options, cuts, new MemoryAccount(guard, wake))));
  }

  @Override
  public void accept(FlightData element) {
    Schema schema = element.schemaOfRows();
    if (encoder != null && element.schema() != null) {
      throw new IllegalStateException("a Flight call has one schema, before its batches");
    }
    if (encoder == null && schema != null) {
      encoder = Encoding.frameStage(schema, options.get(), account);
      if (element.batch() != null) {
        pending.add(FlightData.of(schema));
      }
    }
    if (encoder != null && element.batch() != null) {
      RecordBatch batch = element.batch();
      // Do not split a batch that has app_metadata, which may describe exactly these rows.
      List<RecordBatch> pieces =
          cuts && element.metadata().isEmpty() ? MessageSize.cut(batch) : List.of(batch);
      for (RecordBatch piece : pieces.subList(0, pieces.size() - 1)) {
        encoder.accept(piece);
        pending.add(FlightData.of(piece));
      }
      encoder.accept(pieces.get(pieces.size() - 1));
    }
    // pyarrow takes an empty message for the end.
    if (schema != null || !element.metadata().isEmpty()) {
      pending.add(element);
    }
  }

  @Override
  public void finish() {
    if (encoder == null && method == Method.DO_GET) {
      accept(FlightData.of(Schema.of()));
    } else if (method == Method.DO_PUT && descriptor != null && pending.isEmpty()) {
      write(null, Payload.EMPTY);
    }
  }

  @Override
  public @Nullable ByteBuffer poll(boolean wanted) {
    while (chunks.isEmpty()) {
      FlightData next = pending.peek();
      if (next != null && next.schemaOfRows() == null) {
        write(null, pending.remove().metadata());
        continue;
      }
      Frame frame = encoder == null ? null : encoder.poll(wanted);
      if (frame == null) {
        return null;
      }
      write(
          frame,
          frame.kind() == Frame.Kind.DICTIONARY_BATCH
              ? Payload.EMPTY
              : pending.remove().metadata());
    }
    return chunks.remove();
  }

  @Override
  public boolean isBusy() {
    return encoder != null && encoder.isBusy();
  }

  @Override
  public boolean hasRoom(boolean wanted) {
    return encoder == null
        ? wanted
        : encoder.hasRoom(wanted) && pending.size() < Queues.XS_BUFFER_SIZE;
  }

  @Override
  public void close() {
    if (encoder != null) {
      encoder.close();
    }
    pending.clear();
    chunks.clear();
  }

  private void write(@Nullable Frame frame, Payload metadata) {
    ByteBuffer header = frame == null ? FlightProto.NOTHING : frame.metadata();
    long bodyLength = frame == null ? 0 : frame.bodyLength();
    boolean small = bodyLength <= SMALL_BODY_BYTES;
    var out =
        new ProtoWriter(
            GrpcFramer.PREFIX_BYTES,
            BYTES_OF_TAGS + header.remaining() + (small ? (int) bodyLength : 0));
    if (descriptor != null) {
      out.message(FlightProto.DATA_DESCRIPTOR, FlightProto.write(descriptor));
      // An exchange repeats it with the schema.
      descriptor = method == Method.DO_EXCHANGE && frame == null ? descriptor : null;
    }
    out.bytes(FlightProto.DATA_HEADER, header)
        .bytes(FlightProto.DATA_METADATA, metadata.toByteBuffer());
    List<ByteBuffer> body = frame == null || bodyLength == 0 ? List.of() : frame.bodyChunks();
    if (bodyLength > 0) {
      out.announce(FlightProto.DATA_BODY, bodyLength);
    }
    if (small) {
      body.forEach(out::raw);
    }
    ByteBuffer head = out.toByteBuffer();
    long length = head.remaining() - GrpcFramer.PREFIX_BYTES + (small ? 0 : bodyLength);
    if (length > Integer.MAX_VALUE) {
      throw ArrowException.Kind.LIMIT_EXCEEDED.because(
          "a batch of %d bytes is too large for gRPC; rebatch it", length);
    }
    chunks.add(head.putInt(1, (int) length));
    if (!small) {
      chunks.addAll(body);
    }
  }
}
