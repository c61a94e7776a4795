package io.arrowflux.transport.flight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.NetworkTest;
import io.arrowflux.transport.testing.Wire;
import java.util.List;
import java.util.function.BiFunction;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

/** Starts services, and makes clients for them. */
abstract class FlightNetworkTest extends NetworkTest {
  static final List<RecordBatch> BATCHES = Batches.list(3, 10_000);
  static final FlightDescriptor PATH = FlightDescriptor.path("a", "b");

  FlightClient serving(FlightService service) {
    return clientOf(start(ArrowFlight.server(Wire.httpServer(), options).serve(service)));
  }

  static FlightClient clientOf(int port) {
    return ArrowFlight.client(locationOf(port));
  }

  static String locationOf(int port) {
    return "grpc://" + Wire.HOST + ":" + port;
  }

  static FlightService getting(BiFunction<FlightCall, Payload, Flux<FlightData>> get) {
    return new FlightService() {
      @Override
      public Flux<FlightData> doGet(FlightCall call, Payload ticket) {
        return get.apply(call, ticket);
      }
    };
  }

  static <T> List<T> all(Publisher<T> items) {
    return Flux.from(items).collectList().block(Batches.PATIENCE);
  }

  static FlightException failure(Publisher<?> call, FlightStatus status) {
    Throwable error = catchThrowable(() -> all(call));
    assertThat(error)
        .isInstanceOfSatisfying(
            FlightException.class, e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(status));
    return (FlightException) error;
  }
}
