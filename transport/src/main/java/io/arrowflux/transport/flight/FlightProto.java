package io.arrowflux.transport.flight;

import io.arrowflux.ArrowMessages;
import io.arrowflux.error.ArrowException;
import io.arrowflux.protobuf.ProtoReader;
import io.arrowflux.protobuf.ProtoWriter;
import io.arrowflux.schema.Schema;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The messages of Flight.proto. Each field's number is named once. */
final class FlightProto {
  /** The only field of Ticket, Criteria, Result, PutResult, SchemaResult and Location. */
  static final int ONLY = 1;

  static final int DATA_DESCRIPTOR = 1;
  static final int DATA_HEADER = 2;
  static final int DATA_METADATA = 3;
  static final int DATA_BODY = 1000;

  static final int HANDSHAKE_PAYLOAD = 2;
  private static final int ACTION_TYPE = 1;
  private static final int ACTION_BODY = 2;
  private static final int ACTION_DESCRIPTION = 2;

  private static final int DESCRIPTOR_TYPE = 1;
  private static final int DESCRIPTOR_COMMAND = 2;
  private static final int DESCRIPTOR_PATH = 3;
  private static final int TYPE_PATH = 1;
  private static final int TYPE_COMMAND = 2;

  private static final int INFO_SCHEMA = 1;
  private static final int INFO_DESCRIPTOR = 2;
  private static final int INFO_ENDPOINT = 3;
  private static final int INFO_ROWS = 4;
  private static final int INFO_BYTES = 5;
  private static final int INFO_ORDERED = 6;
  private static final int INFO_METADATA = 7;

  private static final int ENDPOINT_TICKET = 1;
  private static final int ENDPOINT_LOCATION = 2;
  private static final int ENDPOINT_EXPIRATION = 3;
  private static final int ENDPOINT_METADATA = 4;

  private static final int POLL_INFO = 1;
  private static final int POLL_NEXT = 2;
  private static final int POLL_PROGRESS = 3;
  private static final int POLL_EXPIRATION = 4;

  private static final int TIME_SECONDS = 1;
  private static final int TIME_NANOS = 2;

  // Limits on list lengths: two bytes of input can make an element that takes far more memory.
  private static final int MOST_NAMES = 1_000;
  private static final int MOST_ENDPOINTS = 1_000_000;

  static final ByteBuffer NOTHING = ByteBuffer.allocate(0).asReadOnlyBuffer();

  record Action(String type, Payload body) {}

  private FlightProto() {}

  /** A message with one field. */
  static ByteBuffer write(int field, Payload payload) {
    return new ProtoWriter().bytes(field, payload.toByteBuffer()).toByteBuffer();
  }

  /** A Ticket, Criteria, Result or PutResult. */
  static ByteBuffer write(Payload payload) {
    return write(ONLY, payload);
  }

  static Payload readOnly(ByteBuffer message) {
    return readPayload(message, ONLY);
  }

  static Payload readPayload(ByteBuffer message, int field) {
    return Payload.of(readBytes(message, field));
  }

  static ByteBuffer readBytes(ByteBuffer message, int field) {
    ByteBuffer value = NOTHING;
    for (var in = new ProtoReader(message); in.next(); ) {
      value = in.isBytes(field) ? in.bytes() : value;
    }
    return value;
  }

  static String readText(ByteBuffer message, int field) {
    String value = "";
    for (var in = new ProtoReader(message); in.next(); ) {
      value = in.isBytes(field) ? in.text() : value;
    }
    return value;
  }

  static long readNumber(ByteBuffer message, int field) {
    long value = 0;
    for (var in = new ProtoReader(message); in.next(); ) {
      value = in.isNumber(field) ? in.number() : value;
    }
    return value;
  }

  static ByteBuffer write(Schema schema) {
    return new ProtoWriter().bytes(ONLY, bytesOf(schema)).toByteBuffer();
  }

  static @Nullable Schema readSchema(ByteBuffer message, int field) {
    ByteBuffer schema = readBytes(message, field);
    return schema.hasRemaining() ? ArrowMessages.decodeSchema(schema) : null;
  }

  static ByteBuffer writeAction(String type, Payload body) {
    return new ProtoWriter()
        .text(ACTION_TYPE, type)
        .bytes(ACTION_BODY, body.toByteBuffer())
        .toByteBuffer();
  }

  static Action readAction(ByteBuffer message) {
    return new Action(readText(message, ACTION_TYPE), readPayload(message, ACTION_BODY));
  }

  static ByteBuffer write(ActionType action) {
    return new ProtoWriter()
        .text(ACTION_TYPE, action.type())
        .text(ACTION_DESCRIPTION, action.description())
        .toByteBuffer();
  }

  static ActionType readActionType(ByteBuffer message) {
    return new ActionType(readText(message, ACTION_TYPE), readText(message, ACTION_DESCRIPTION));
  }

  static ByteBuffer write(FlightDescriptor descriptor) {
    var out = new ProtoWriter();
    Payload command = descriptor.command();
    if (command == null) {
      out.number(DESCRIPTOR_TYPE, TYPE_PATH);
      descriptor.path().forEach(name -> out.text(DESCRIPTOR_PATH, name));
    } else {
      out.number(DESCRIPTOR_TYPE, TYPE_COMMAND).bytes(DESCRIPTOR_COMMAND, command.toByteBuffer());
    }
    return out.toByteBuffer();
  }

  static FlightDescriptor readDescriptor(ByteBuffer message) {
    List<String> path = new ArrayList<>();
    for (var in = new ProtoReader(message); in.next(); ) {
      if (in.isBytes(DESCRIPTOR_PATH)) {
        add(path, in.text(), MOST_NAMES, "names in a path");
      }
    }
    int type = (int) readNumber(message, DESCRIPTOR_TYPE);
    Payload command = readPayload(message, DESCRIPTOR_COMMAND);
    // Hand-written clients leave the type out.
    return type == TYPE_COMMAND || (type != TYPE_PATH && !command.isEmpty())
        ? FlightDescriptor.command(command)
        : FlightDescriptor.path(path);
  }

  static ByteBuffer write(FlightInfo info) {
    var out =
        new ProtoWriter()
            .bytes(INFO_SCHEMA, info.schema() == null ? NOTHING : bytesOf(info.schema()))
            .message(INFO_DESCRIPTOR, write(info.descriptor()));
    info.endpoints().forEach(endpoint -> out.message(INFO_ENDPOINT, write(endpoint)));
    return out.number(INFO_ROWS, info.totalRows())
        .number(INFO_BYTES, info.totalBytes())
        .flag(INFO_ORDERED, info.ordered())
        .bytes(INFO_METADATA, info.metadata().toByteBuffer())
        .toByteBuffer();
  }

  static FlightInfo readInfo(ByteBuffer message) {
    List<FlightEndpoint> endpoints = new ArrayList<>();
    for (var in = new ProtoReader(message); in.next(); ) {
      if (in.isBytes(INFO_ENDPOINT)) {
        add(endpoints, readEndpoint(in.bytes()), MOST_ENDPOINTS, "endpoints in a flight");
      }
    }
    ByteBuffer descriptor = readNested(message, INFO_DESCRIPTOR);
    return new FlightInfo(
        readDescriptor(descriptor == null ? NOTHING : descriptor),
        readSchema(message, INFO_SCHEMA),
        endpoints,
        readNumber(message, INFO_ORDERED) != 0,
        readNumber(message, INFO_ROWS),
        readNumber(message, INFO_BYTES),
        readPayload(message, INFO_METADATA));
  }

  static ByteBuffer write(PollInfo poll) {
    return new ProtoWriter()
        .message(POLL_INFO, poll.info() == null ? null : write(poll.info()))
        .message(POLL_NEXT, poll.next() == null ? null : write(poll.next()))
        .doubleValue(POLL_PROGRESS, poll.progress())
        .message(POLL_EXPIRATION, write(poll.expiration()))
        .toByteBuffer();
  }

  static PollInfo readPoll(ByteBuffer message) {
    Double progress = null;
    for (var in = new ProtoReader(message); in.next(); ) {
      if (in.isDouble(POLL_PROGRESS)) {
        progress = in.doubleValue();
      }
    }
    ByteBuffer info = readNested(message, POLL_INFO);
    ByteBuffer next = readNested(message, POLL_NEXT);
    return new PollInfo(
        info == null ? null : readInfo(info),
        next == null ? null : readDescriptor(next),
        progress,
        readTime(readNested(message, POLL_EXPIRATION)));
  }

  /**
   * Reads a nested message, or returns null if it is absent. Repeated occurrences are merged, as
   * protobuf requires.
   */
  static @Nullable ByteBuffer readNested(ByteBuffer message, int field) {
    ProtoWriter merged = null;
    for (var in = new ProtoReader(message); in.next(); ) {
      if (in.isBytes(field)) {
        merged = (merged == null ? new ProtoWriter() : merged).raw(in.bytes());
      }
    }
    return merged == null ? null : merged.toByteBuffer();
  }

  static ByteBuffer write(FlightEndpoint endpoint) {
    var out = new ProtoWriter().message(ENDPOINT_TICKET, write(ONLY, endpoint.ticket()));
    for (String location : endpoint.locations()) {
      out.message(ENDPOINT_LOCATION, new ProtoWriter().text(ONLY, location).toByteBuffer());
    }
    return out.message(ENDPOINT_EXPIRATION, write(endpoint.expiration()))
        .bytes(ENDPOINT_METADATA, endpoint.metadata().toByteBuffer())
        .toByteBuffer();
  }

  static FlightEndpoint readEndpoint(ByteBuffer message) {
    List<String> locations = new ArrayList<>();
    for (var in = new ProtoReader(message); in.next(); ) {
      if (in.isBytes(ENDPOINT_LOCATION)) {
        add(locations, readText(in.bytes(), ONLY), MOST_NAMES, "locations of an endpoint");
      }
    }
    ByteBuffer ticket = readNested(message, ENDPOINT_TICKET);
    return new FlightEndpoint(
        ticket == null ? Payload.EMPTY : readPayload(ticket, ONLY),
        locations,
        readTime(readNested(message, ENDPOINT_EXPIRATION)),
        readPayload(message, ENDPOINT_METADATA));
  }

  private static @Nullable ByteBuffer write(@Nullable Instant time) {
    return time == null
        ? null
        : new ProtoWriter()
            .number(TIME_SECONDS, time.getEpochSecond())
            .number(TIME_NANOS, time.getNano())
            .toByteBuffer();
  }

  private static @Nullable Instant readTime(@Nullable ByteBuffer message) {
    if (message == null) {
      return null;
    }
    long seconds = readNumber(message, TIME_SECONDS);
    try {
      return Instant.ofEpochSecond(seconds, readNumber(message, TIME_NANOS));
    } catch (DateTimeException | ArithmeticException e) {
      throw ArrowException.Kind.MALFORMED.because("%d seconds since 1970 is no time", seconds);
    }
  }

  private static ByteBuffer bytesOf(Schema schema) {
    return ByteBuffer.wrap(ArrowMessages.encodeSchema(schema));
  }

  private static <T> void add(List<T> list, T element, int most, String what) {
    if (list.size() == most) {
      throw ArrowException.Kind.LIMIT_EXCEEDED.because("there are more than %d %s", most, what);
    }
    list.add(element);
  }
}
