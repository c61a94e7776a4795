package io.arrowflux.transport.flight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.Timestamp;
import com.google.protobuf.UnknownFieldSet;
import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowMessages;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.flux.Decoding;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.framing.MemoryGate;
import io.arrowflux.transport.Peer;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.guard.SharedLimits;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.Heavy;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.zip.GZIPOutputStream;
import org.apache.arrow.flight.impl.Flight;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;

/** Our reader and writer, against the classes that protoc makes of Flight.proto. */
class ProtobufTest {
  enum Form {
    PLAIN,
    /** The fields backwards, among unknown ones. */
    REVERSED,
    GZIP
  }

  private static final Flight.FlightDescriptor THEIR_PATH =
      Flight.FlightDescriptor.newBuilder()
          .setType(Flight.FlightDescriptor.DescriptorType.PATH)
          .addPath("")
          .addPath("\u00e9")
          .build();

  static final Flight.PollInfo THEIR_POLL =
      Flight.PollInfo.newBuilder()
          .setInfo(
              Flight.FlightInfo.newBuilder()
                  .setSchema(ByteString.copyFrom(ArrowMessages.encodeSchema(Batches.SCHEMA)))
                  .setFlightDescriptor(THEIR_PATH)
                  .addEndpoint(
                      Flight.FlightEndpoint.newBuilder()
                          .setTicket(
                              Flight.Ticket.newBuilder().setTicket(ByteString.copyFromUtf8("t")))
                          .addLocation(Flight.Location.newBuilder().setUri("grpc://a:1"))
                          .setExpirationTime(Timestamp.newBuilder().setSeconds(-5).setNanos(7))
                          .setAppMetadata(ByteString.copyFromUtf8("e")))
                  .setTotalRecords(-1)
                  .setTotalBytes(1L << 40)
                  .setOrdered(true)
                  .setAppMetadata(ByteString.copyFromUtf8("i")))
          .setFlightDescriptor(
              Flight.FlightDescriptor.newBuilder()
                  .setType(Flight.FlightDescriptor.DescriptorType.CMD)
                  .setCmd(ByteString.copyFromUtf8("c")))
          .setProgress(0)
          .setExpirationTime(Timestamp.getDefaultInstance())
          .build();

  private static final PollInfo OUR_POLL =
      new PollInfo(
          new FlightInfo(
              FlightDescriptor.path("", "\u00e9"),
              Batches.SCHEMA,
              List.of(
                  new FlightEndpoint(
                      Payload.of("t"),
                      List.of("grpc://a:1"),
                      Instant.ofEpochSecond(-5, 7),
                      Payload.of("e"))),
              true,
              -1,
              1L << 40,
              Payload.of("i")),
          FlightDescriptor.command(Payload.of("c")),
          0.0,
          Instant.EPOCH);

  @Test
  void eachReadsWhatTheOtherWrites() throws Exception {
    assertThat(FlightProto.readPoll(ByteBuffer.wrap(THEIR_POLL.toByteArray()))).isEqualTo(OUR_POLL);
    assertThat(Flight.PollInfo.parseFrom(FlightProto.write(OUR_POLL))).isEqualTo(THEIR_POLL);

    Flight.Action action = Flight.Action.parseFrom(FlightProto.writeAction("a", Payload.of("b")));
    assertThat(action.getType() + action.getBody().toStringUtf8()).isEqualTo("ab");
    assertThat(FlightProto.readAction(action.toByteString().asReadOnlyByteBuffer()))
        .isEqualTo(new FlightProto.Action("a", Payload.of("b")));
  }

  @ParameterizedTest
  @ValueSource(ints = {9, 100_000})
  void theyReadOurData(int dictionaryBytes) throws Exception {
    RecordBatch batch = Heavy.withDictionary(dictionaryBytes);
    Flux<FlightData> elements = Flux.just(FlightData.of(batch, Payload.of("m")));
    var written = new ByteArrayOutputStream();
    SharedLimits.ofClient(TransportOptions.defaults())
        .within(
            new Peer("flight", null),
            null,
            streams ->
                DataWriter.encode(
                    Method.DO_PUT,
                    OUR_POLL.info().descriptor(),
                    elements,
                    streams,
                    streams.options()::encoding,
                    false))
        .doOnNext(chunk -> written.writeBytes(Payload.of(chunk).toByteArray()))
        .blockLast();

    List<Flight.FlightData> read = new ArrayList<>();
    for (var in = new DataInputStream(new ByteArrayInputStream(written.toByteArray()));
        in.read() == 0; ) {
      read.add(Flight.FlightData.parseFrom(in.readNBytes(in.readInt())));
    }
    assertThat(read).isEqualTo(theirData(batch));
  }

  @ParameterizedTest
  @EnumSource
  void weReadTheirDataHoweverItIsCut(Form form) throws Exception {
    RecordBatch batch = Heavy.withDictionary(9);
    byte[] bytes = framed(theirData(batch), form);
    List<FlightData> expected =
        List.of(FlightData.of(batch.schema()), FlightData.of(batch, Payload.of("m")));

    for (int cut = 0; cut < bytes.length; cut++) {
      assertThat(
              ProtobufTarget.decode(
                  Flux.just(
                      ByteBuffer.wrap(bytes, 0, cut),
                      ByteBuffer.wrap(bytes, cut, bytes.length - cut))))
          .isEqualTo(expected);
    }
    assertThatThrownBy(
            () -> ProtobufTarget.decode(Flux.just(ByteBuffer.wrap(bytes, 0, bytes.length - 1))))
        .hasMessageContaining("middle of a message");
  }

  @ParameterizedTest
  @EnumSource
  void readingGoesOnAfterEachRefusalOfMemory(Form form) throws Exception {
    RecordBatch batch = Heavy.withDictionary(300_000);
    var grudging =
        new MemoryGate() {
          private boolean grants;

          @Override
          public boolean tryCharge(long bytes, long whole, Runnable retry) {
            grants = !grants;
            if (!grants) {
              retry.run();
            }
            return grants;
          }
        };
    Flux<ByteBuffer> bytes = Flux.just(ByteBuffer.wrap(framed(theirData(batch), form)));

    assertThat(
            Decoding.ofChunks(bytes, DataReader::framer, DecodeOptions.defaults(), grudging)
                .batches()
                .collectList()
                .block(Batches.PATIENCE))
        .containsExactly(batch);
  }

  @Test
  void damagedMessagesGiveOnlyTheTypedError() throws Exception {
    var random = new SplittableRandom(1);
    for (byte[] seed : ProtobufTarget.seeds()) {
      for (int round = 0; round < 300; round++) {
        byte[] damaged = seed.clone();
        random
            .ints(1 + round % 3, 0, seed.length)
            .forEach(at -> damaged[at] = (byte) random.nextInt());
        assertThatCode(() -> ProtobufTarget.fuzzerTestOneInput(damaged)).doesNotThrowAnyException();
      }
    }
  }

  /** The batch's stream, with a descriptor on the schema and metadata on the rows. */
  static List<Flight.FlightData> theirData(RecordBatch batch) {
    ByteBuffer schema = ByteBuffer.wrap(ArrowMessages.encodeSchema(batch.schema()));
    return ArrowFlux.frames(Flux.just(schema, ByteBuffer.wrap(ArrowMessages.encodeBatch(batch))))
        .filter(frame -> frame.kind() != Frame.Kind.END)
        .map(
            frame -> {
              var data =
                  Flight.FlightData.newBuilder()
                      .setDataHeader(ByteString.copyFrom(frame.metadata()))
                      .setDataBody(ByteString.copyFrom(frame.body()));
              if (frame.kind() == Frame.Kind.SCHEMA) {
                data.setFlightDescriptor(THEIR_PATH);
              }
              return data.setAppMetadata(
                      ByteString.copyFromUtf8(frame.kind() == Frame.Kind.RECORD_BATCH ? "m" : ""))
                  .build();
            })
        .collectList()
        .block();
  }

  static byte[] framed(List<Flight.FlightData> messages, Form form) throws IOException {
    var all = new ByteArrayOutputStream();
    var out = new DataOutputStream(all);
    for (Flight.FlightData message : messages) {
      var content = new ByteArrayOutputStream();
      try (OutputStream to = form == Form.GZIP ? new GZIPOutputStream(content) : content) {
        (form == Form.REVERSED ? reversed(message) : message.toByteString()).writeTo(to);
      }
      out.writeBoolean(form == Form.GZIP);
      out.writeInt(content.size());
      content.writeTo(out);
    }
    return all.toByteArray();
  }

  private static ByteString reversed(Flight.FlightData message) {
    ByteString unknown =
        UnknownFieldSet.newBuilder()
            .addField(
                2,
                UnknownFieldSet.Field.newBuilder()
                    .addVarint(-1)
                    .addFixed32(1)
                    .addFixed64(2)
                    .build())
            .addField(
                77,
                UnknownFieldSet.Field.newBuilder()
                    .addLengthDelimited(ByteString.copyFromUtf8("new"))
                    .build())
            .build()
            .toByteString();
    return message.getAllFields().entrySet().stream()
        .map(
            field ->
                Flight.FlightData.newBuilder()
                    .setField(field.getKey(), field.getValue())
                    .build()
                    .toByteString())
        .reduce(unknown, (later, earlier) -> earlier.concat(unknown).concat(later));
  }
}
