package io.arrowflux.transport.flight.sql;

import io.arrowflux.protobuf.ProtoReader;
import io.arrowflux.protobuf.ProtoWriter;
import io.arrowflux.transport.flight.FlightCall;
import io.arrowflux.transport.flight.FlightHeaders;
import io.arrowflux.transport.flight.Payload;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Clients' session options, which a cookie finds again. */
final class Sessions {
  private static final String COOKIE = "arrow_flight_session_id";
  private static final Duration LIFE = Duration.ofHours(1);
  private static final Pattern ID = Pattern.compile("(?:^|[ ;])" + COOKIE + "=\"?([\\w-]+)");

  // The fields of a map's entry, and of a SessionOptionValue.
  private static final int ENTRIES = 1;
  private static final int KEY = 1;
  private static final int VALUE = 2;
  private static final int TEXT = 1;
  private static final int FLAG = 2;
  private static final int INTEGER = 3;
  private static final int REAL = 4;
  private static final int TEXTS = 5;
  private static final int INVALID_NAME = 1;
  private static final int CLOSED = 1;

  /** Each option as its client wrote it. */
  private record Session(Map<String, Payload> options) {}

  private final Handles handles;
  private final FlightSqlService service;

  Sessions(Handles handles, FlightSqlService service) {
    this.handles = handles;
    this.service = service;
  }

  /** A session that has expired is an error, since its statements would run in another catalog. */
  Map<String, Object> optionsOf(FlightCall call) {
    Map<String, Object> options = new HashMap<>();
    of(call)
        .ifPresent(
            session ->
                session.value.options.forEach((name, value) -> options.put(name, valueOf(value))));
    return Collections.unmodifiableMap(options);
  }

  Payload set(FlightCall call, Request request) {
    Handles.Handle<Session> session = of(call).orElseGet(() -> open(call));
    Map<String, Payload> options = session.value.options;
    var errors = new ProtoWriter();
    for (Request entry : request.allNested(ENTRIES)) {
      String name = entry.textOrEmpty(KEY);
      Payload value = Payload.of(entry.nested(VALUE).fields());
      if (value.isEmpty()) {
        options.remove(name);
      } else if (service.takesSessionOption(name, valueOf(value))) {
        session.resize(
            request.fields().remaining()
                + options.entrySet().stream()
                    .mapToLong(
                        each ->
                            (long) each.getKey().length()
                                + each.getValue().toByteBuffer().remaining())
                    .sum());
        options.put(name, value);
      } else {
        errors.message(
            ENTRIES, entry(name, new ProtoWriter().number(1, INVALID_NAME).toByteBuffer()));
      }
    }
    return Payload.of(errors.toByteBuffer());
  }

  Payload get(FlightCall call) {
    var all = new ProtoWriter();
    of(call)
        .ifPresent(
            session ->
                session.value.options.forEach(
                    (name, value) -> all.message(ENTRIES, entry(name, value.toByteBuffer()))));
    return Payload.of(all.toByteBuffer());
  }

  Payload close(FlightCall call) {
    idOf(call)
        .flatMap(id -> handles.find(call, id, Session.class))
        .ifPresent(Handles.Handle::close);
    setCookie(call, "; Max-Age=0");
    return Payload.of(new ProtoWriter().number(1, CLOSED).toByteBuffer());
  }

  private Optional<Handles.Handle<Session>> of(FlightCall call) {
    return idOf(call)
        .map(
            id -> {
              if (handles.find(call, id, Session.class).isEmpty()) {
                setCookie(call, "; Max-Age=0");
              }
              return handles.get(call, id, Session.class, "session").touched();
            });
  }

  private Handles.Handle<Session> open(FlightCall call) {
    Handles.Handle<Session> session =
        handles.add(call, new Session(new ConcurrentHashMap<>()), LIFE, null);
    setCookie(call, session.name);
    return session;
  }

  private static Optional<String> idOf(FlightCall call) {
    return call.headers().all("cookie").stream()
        .map(ID::matcher)
        .filter(Matcher::find)
        .map(found -> found.group(1))
        .findFirst();
  }

  private static void setCookie(FlightCall call, String value) {
    call.addHeaders(FlightHeaders.EMPTY.with("set-cookie", COOKIE + "=" + value));
  }

  private static ByteBuffer entry(String name, ByteBuffer value) {
    return new ProtoWriter().text(KEY, name).message(VALUE, value).toByteBuffer();
  }

  private static Object valueOf(Payload option) {
    Object value = "";
    for (var in = new ProtoReader(option.toByteBuffer()); in.next(); ) {
      if (in.isBytes(TEXT)) {
        value = in.text();
      } else if (in.isNumber(FLAG)) {
        value = in.number() != 0;
      } else if (in.isDouble(INTEGER)) { // it has eight bytes too
        value = in.bytes().order(ByteOrder.LITTLE_ENDIAN).getLong();
      } else if (in.isDouble(REAL)) {
        value = in.doubleValue();
      } else if (in.isBytes(TEXTS)) {
        value = List.copyOf(new Request("", in.bytes()).texts(1));
      }
    }
    return value;
  }
}
