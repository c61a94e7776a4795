package io.arrowflux.cli;

import io.arrowflux.schema.Schema;
import io.arrowflux.transport.flight.FlightCall;
import io.arrowflux.transport.flight.FlightData;
import io.arrowflux.transport.flight.FlightDescriptor;
import io.arrowflux.transport.flight.FlightEndpoint;
import io.arrowflux.transport.flight.FlightException;
import io.arrowflux.transport.flight.FlightInfo;
import io.arrowflux.transport.flight.FlightService;
import io.arrowflux.transport.flight.FlightStatus;
import io.arrowflux.transport.flight.Payload;
import java.util.List;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Offers a source as one flight, whose path and ticket are its name. */
record OneFlight(String name, Location source, boolean resumable) implements FlightService {
  @Override
  public Flux<FlightInfo> listFlights(FlightCall call, Payload criteria) {
    return getFlightInfo(call, FlightDescriptor.path(name)).flux();
  }

  @Override
  public Mono<FlightInfo> getFlightInfo(FlightCall call, FlightDescriptor descriptor) {
    return getSchema(call, descriptor)
        .map(
            schema ->
                FlightInfo.of(descriptor, schema, List.of(FlightEndpoint.of(Payload.of(name)))));
  }

  @Override
  public Mono<Schema> getSchema(FlightCall call, FlightDescriptor descriptor) {
    return descriptor.path().equals(List.of(name))
        ? source.read(Reading.DEFAULT, in -> Mono.just(in.schema())).single()
        : Mono.error(unknown());
  }

  @Override
  public Flux<FlightData> doGet(FlightCall call, Payload ticket) {
    if (!ticket.text().equals(name)) {
      return Flux.error(unknown());
    }
    return resumable
        ? FlightData.resuming(source.resumable(Reading.DEFAULT))
        : FlightData.from(source.asSource());
  }

  private FlightException unknown() {
    return FlightStatus.NOT_FOUND.because("the only flight here is " + name);
  }
}
