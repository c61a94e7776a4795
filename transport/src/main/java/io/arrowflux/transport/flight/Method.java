package io.arrowflux.transport.flight;

import java.util.Optional;
import java.util.stream.Stream;

/** The calls of Flight.proto. */
enum Method {
  HANDSHAKE("Handshake"),
  LIST_FLIGHTS("ListFlights"),
  GET_FLIGHT_INFO("GetFlightInfo"),
  POLL_FLIGHT_INFO("PollFlightInfo"),
  GET_SCHEMA("GetSchema"),
  DO_GET("DoGet"),
  DO_PUT("DoPut"),
  DO_EXCHANGE("DoExchange"),
  DO_ACTION("DoAction"),
  LIST_ACTIONS("ListActions");

  static final String SERVICE = "/arrow.flight.protocol.FlightService/";

  final String title;

  Method(String title) {
    this.title = title;
  }

  /** Whatever precedes the service's name is the router's business. */
  static Optional<Method> at(String path) {
    return Stream.of(values()).filter(method -> path.endsWith(method.path())).findFirst();
  }

  String path() {
    return SERVICE + title;
  }

  FlightException unimplemented() {
    return FlightStatus.UNIMPLEMENTED.because("this server does not offer " + title);
  }
}
