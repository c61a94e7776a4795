package io.arrowflux.transport.flight.sql;

import io.arrowflux.protobuf.ProtoReader;
import io.arrowflux.protobuf.ProtoWriter;
import io.arrowflux.transport.flight.FlightStatus;
import io.arrowflux.transport.flight.Payload;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A message of FlightSql.proto from a client, whose fields are read by their numbers. */
record Request(String type, ByteBuffer fields) {
  private static final String TYPE_PREFIX = "type.googleapis.com/arrow.flight.protocol.sql.";
  private static final int ANY_TYPE = 1;
  private static final int ANY_VALUE = 2;

  /** From a protobuf Any. */
  static Request of(@Nullable Payload any) {
    Request outer = plain(any == null ? Payload.EMPTY : any);
    String type = Objects.requireNonNullElse(outer.text(ANY_TYPE), "");
    if (!type.startsWith(TYPE_PREFIX)) {
      throw FlightStatus.INVALID_ARGUMENT.because(
          "this is a Flight SQL server, and that is no command of Flight SQL");
    }
    return new Request(type.substring(TYPE_PREFIX.length()), outer.nested(ANY_VALUE).fields);
  }

  static Request plain(Payload message) {
    return new Request("", message.toByteBuffer());
  }

  static Payload any(String type, ProtoWriter value) {
    return Payload.of(
        new ProtoWriter()
            .text(ANY_TYPE, TYPE_PREFIX + type)
            .bytes(ANY_VALUE, value.toByteBuffer())
            .toByteBuffer());
  }

  /** Null if it is absent, which for a filter is not the same as empty. */
  @Nullable String text(int field) {
    List<String> all = texts(field);
    return all.isEmpty() ? null : all.get(all.size() - 1);
  }

  String textOrEmpty(int field) {
    return Objects.requireNonNullElse(text(field), "");
  }

  List<String> texts(int field) {
    return each(field, ProtoReader::text);
  }

  Request nested(int field) {
    List<Request> all = allNested(field);
    return all.isEmpty() ? plain(Payload.EMPTY) : all.get(all.size() - 1);
  }

  List<Request> allNested(int field) {
    return each(field, in -> new Request("", in.bytes()));
  }

  long number(int field) {
    List<Long> all = numbers(field);
    return all.isEmpty() ? 0 : all.get(all.size() - 1);
  }

  /** Packed or not. */
  List<Long> numbers(int field) {
    List<Long> numbers = new ArrayList<>();
    for (var in = new ProtoReader(fields); in.next(); ) {
      if (in.isNumber(field)) {
        numbers.add(in.number());
      } else if (in.isBytes(field)) {
        numbers.addAll(in.packedNumbers());
      }
    }
    return numbers;
  }

  private <T> List<T> each(int field, Function<ProtoReader, T> read) {
    List<T> values = new ArrayList<>();
    for (var in = new ProtoReader(fields); in.next(); ) {
      if (in.isBytes(field)) {
        values.add(read.apply(in));
      }
    }
    return values;
  }
}
