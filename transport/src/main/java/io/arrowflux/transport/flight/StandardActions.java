package io.arrowflux.transport.flight;

import io.arrowflux.protobuf.ProtoWriter;
import io.arrowflux.transport.signal.QuietSubscriber;
import java.nio.ByteBuffer;
import java.time.Duration;
import reactor.core.publisher.Mono;

/** The actions that Flight itself defines for a flight that is under way. */
final class StandardActions {
  static final String CANCEL = "CancelFlightInfo";
  static final Payload NOT_CANCELLABLE =
      Payload.of(new ProtoWriter().number(FlightProto.ONLY, 3).toByteBuffer());

  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private StandardActions() {}

  /** Nobody waits for the answer, and a server need not offer it. */
  static void cancel(FlightClient client, FlightInfo info) {
    QuietSubscriber.start(
        client.withTimeout(PATIENCE).doAction(CANCEL, request(FlightProto.write(info))).then());
  }

  /** Empty if the server does not renew it. */
  static Mono<FlightEndpoint> renew(FlightClient client, FlightEndpoint endpoint) {
    return client
        .withTimeout(PATIENCE)
        .doAction("RenewFlightEndpoint", request(FlightProto.write(endpoint)))
        .map(result -> FlightProto.readEndpoint(result.toByteBuffer()))
        .singleOrEmpty()
        .onErrorComplete();
  }

  private static Payload request(ByteBuffer only) {
    return Payload.of(new ProtoWriter().message(FlightProto.ONLY, only).toByteBuffer());
  }
}
