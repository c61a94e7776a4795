package io.arrowflux.transport.flight;

import io.arrowflux.error.ArrowException;
import io.arrowflux.flux.Decoding;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.framing.MemoryGate;
import io.arrowflux.transport.flight.grpc.GrpcFramer;
import io.arrowflux.transport.testing.Heavy;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.apache.arrow.flight.impl.Flight;
import reactor.core.publisher.Flux;

/** Reads any bytes as each message of Flight. Only an ArrowException may come of it. */
public final class ProtobufTarget {
  private static final DecodeOptions SMALL =
      DecodeOptions.defaults().withMaxBodyBytes(1 << 20).withMaxMetadataBytes(1 << 20);

  private static final List<Consumer<ByteBuffer>> READERS =
      List.of(
          FlightProto::readPoll,
          FlightProto::readInfo,
          FlightProto::readDescriptor,
          FlightProto::readAction,
          FlightProto::readActionType,
          bytes -> SqlProto.readPrepared(Payload.of(bytes)),
          bytes -> decode(Flux.just(GrpcFramer.frame(bytes))),
          bytes ->
              decode(
                  Flux.just(
                      bytes.slice(0, bytes.limit() / 3),
                      bytes.slice(bytes.limit() / 3, bytes.limit() - bytes.limit() / 3))));

  private ProtobufTarget() {}

  public static void fuzzerTestOneInput(byte[] input) {
    for (Consumer<ByteBuffer> reader : READERS) {
      try {
        reader.accept(ByteBuffer.wrap(input));
      } catch (ArrowException refused) {
        // The one way to fail.
      }
    }
  }

  /** Writes the seeds to a folder. */
  public static void main(String[] arguments) throws IOException {
    Path folder = Files.createDirectories(Path.of(arguments[0]));
    List<byte[]> seeds = seeds();
    for (int i = 0; i < seeds.size(); i++) {
      Files.write(folder.resolve("seed-" + i), seeds.get(i));
    }
  }

  static List<byte[]> seeds() throws IOException {
    List<Flight.FlightData> data = ProtobufTest.theirData(Heavy.withDictionary(9));
    return List.of(
        ProtobufTest.THEIR_POLL.toByteArray(),
        ProtobufTest.THEIR_POLL.getInfo().toByteArray(),
        data.get(0).toByteArray(),
        ProtobufTest.framed(data, ProtobufTest.Form.PLAIN),
        ProtobufTest.framed(data, ProtobufTest.Form.REVERSED),
        ProtobufTest.framed(data, ProtobufTest.Form.GZIP));
  }

  static List<FlightData> decode(Flux<ByteBuffer> chunks) {
    return DataReader.elementsOf(
            Decoding.ofChunks(chunks, DataReader::framer, SMALL, MemoryGate.NONE).everything())
        .collectList()
        .block();
  }
}
