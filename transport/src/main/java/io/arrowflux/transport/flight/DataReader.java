package io.arrowflux.transport.flight;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.framing.Assembler;
import io.arrowflux.ipc.framing.Framer;
import io.arrowflux.ipc.framing.MemoryAccount;
import io.arrowflux.ipc.framing.Message;
import io.arrowflux.protobuf.FieldCutter;
import io.arrowflux.schema.Schema;
import io.arrowflux.transport.flight.grpc.GrpcFramer;
import java.nio.ByteBuffer;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/**
 * Reads gRPC messages of FlightData. Arrow's parts become a message for the decoder, copied once.
 * The descriptor and {@code app_metadata} pass through it as asides, and so keep their places.
 */
final class DataReader implements GrpcFramer.Content, FieldCutter.Taker {
  /** The metadata of the schema or batch that comes next. */
  private record Attached(Payload metadata) {}

  private final Assembler assembler;
  private final MemoryAccount account;
  private final long mostBytes;
  private final FieldCutter fields = new FieldCutter(this);
  private byte @Nullable [] descriptor;
  private byte @Nullable [] metadata;

  private DataReader(DecodeOptions options, MemoryAccount account) {
    this.account = account;
    assembler = new Assembler(options, account);
    mostBytes = (long) options.maxBodyBytes() + options.maxMetadataBytes();
  }

  static Framer framer(DecodeOptions options, MemoryAccount account) {
    return new GrpcFramer(new DataReader(options, account), options, account);
  }

  /** Of what a decoder gives for this framer, all but the descriptors. */
  static Flux<FlightData> elementsOf(Flux<Object> decoded) {
    return Flux.defer(
        () -> {
          Payload[] attached = {Payload.EMPTY};
          return decoded.mapNotNull(
              item -> {
                Payload metadata = attached[0];
                attached[0] = item instanceof Attached next ? next.metadata : Payload.EMPTY;
                if (item instanceof RecordBatch batch) {
                  return FlightData.of(batch, metadata);
                } else if (item instanceof Schema schema) {
                  return new FlightData(schema, null, metadata);
                }
                return item instanceof Payload alone ? FlightData.of(alone) : null;
              });
        });
  }

  @Override
  public long mostBytes() {
    return mostBytes;
  }

  @Override
  public void begin(int length) {
    fields.begin(length);
  }

  @Override
  public boolean take(ByteBuffer input, Queue<Message> results) {
    if (!fields.cut(input)) {
      return false;
    }
    Message message = assembler.finish();
    if (descriptor != null) {
      results.add(
          Assembler.aside(
              FlightProto.readDescriptor(ByteBuffer.wrap(descriptor)), descriptor.length));
    }
    if (metadata != null) {
      Payload payload = Payload.of(metadata);
      boolean alone = message == null || message.kind() == Frame.Kind.DICTIONARY_BATCH;
      results.add(Assembler.aside(alone ? payload : new Attached(payload), metadata.length));
    }
    if (message != null) {
      results.add(message);
    }
    descriptor = null;
    metadata = null;
    return true;
  }

  @Override
  public boolean wants(int field) {
    return field <= FlightProto.DATA_METADATA || field == FlightProto.DATA_BODY;
  }

  @Override
  public boolean take(int field, int length, ByteBuffer input) {
    if (field == FlightProto.DATA_HEADER) {
      return assembler.takeMetadata(input, length);
    } else if (field == FlightProto.DATA_BODY) {
      return assembler.takeBody(input, length);
    }
    byte[] bytes = assembler.takeOther(input, length);
    if (bytes != null && field == FlightProto.DATA_DESCRIPTOR) {
      account.adjust(-lengthOf(descriptor));
      descriptor = bytes;
    } else if (bytes != null) {
      account.adjust(-lengthOf(metadata));
      metadata = bytes;
    }
    return bytes != null;
  }

  @Override
  public long partialBytes() {
    return assembler.partialBytes() + lengthOf(descriptor) + lengthOf(metadata);
  }

  @Override
  public ArrowException locate(ArrowException fault) {
    return assembler.locate(fault);
  }

  private static int lengthOf(byte @Nullable [] bytes) {
    return bytes == null ? 0 : bytes.length;
  }
}
