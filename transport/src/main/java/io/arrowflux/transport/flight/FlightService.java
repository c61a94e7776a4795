package io.arrowflux.transport.flight;

import io.arrowflux.schema.Schema;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * What a Flight server offers. A call that is not overridden answers UNIMPLEMENTED.
 *
 * <p>Methods run on an event loop, and must not block. To tell the caller why a call fails, fail
 * with {@link FlightStatus#because}. Any other error reaches it as INTERNAL, without its words.
 */
public interface FlightService {
  /** The flights that meet the criteria; all, if those are empty. */
  default Flux<FlightInfo> listFlights(FlightCall call, Payload criteria) {
    return Flux.error(Method.LIST_FLIGHTS.unimplemented());
  }

  /** Where a flight's parts are. An empty result answers NOT_FOUND. */
  default Mono<FlightInfo> getFlightInfo(FlightCall call, FlightDescriptor descriptor) {
    return Mono.error(Method.GET_FLIGHT_INFO.unimplemented());
  }

  /** Starts a long query, or says how far it has come. An empty result answers NOT_FOUND. */
  default Mono<PollInfo> pollFlightInfo(FlightCall call, FlightDescriptor descriptor) {
    return Mono.error(Method.POLL_FLIGHT_INFO.unimplemented());
  }

  /** A flight's schema. An empty result answers NOT_FOUND. */
  default Mono<Schema> getSchema(FlightCall call, FlightDescriptor descriptor) {
    return Mono.error(Method.GET_SCHEMA.unimplemented());
  }

  /** The part of a flight that a ticket stands for. */
  default Flux<FlightData> doGet(FlightCall call, Payload ticket) {
    return Flux.error(Method.DO_GET.unimplemented());
  }

  /** Takes an upload. The caller gets each result, and hears of success when they complete. */
  default Flux<Payload> doPut(FlightCall call, FlightDescriptor descriptor, Flux<FlightData> in) {
    return Flux.error(Method.DO_PUT.unimplemented());
  }

  /** Takes and sends data at once. */
  default Flux<FlightData> doExchange(
      FlightCall call, FlightDescriptor descriptor, Flux<FlightData> in) {
    return Flux.error(Method.DO_EXCHANGE.unimplemented());
  }

  /** Does something of the application's own. */
  default Flux<Payload> doAction(FlightCall call, String type, Payload body) {
    return Flux.error(Method.DO_ACTION.unimplemented());
  }

  /** The actions on offer. */
  default Flux<ActionType> listActions(FlightCall call) {
    return Flux.error(Method.LIST_ACTIONS.unimplemented());
  }

  /** A handshake of the application's own. A {@link FlightAuthenticator} needs none. */
  default Flux<Payload> handshake(FlightCall call, Flux<Payload> in) {
    return Flux.error(Method.HANDSHAKE.unimplemented());
  }
}
