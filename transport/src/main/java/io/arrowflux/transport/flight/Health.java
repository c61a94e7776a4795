package io.arrowflux.transport.flight;

import io.arrowflux.protobuf.ProtoWriter;
import io.arrowflux.transport.session.Server;
import java.nio.ByteBuffer;
import reactor.core.publisher.Flux;

/** gRPC's health service, which load balancers and Kubernetes probe without credentials. */
final class Health {
  static final String SERVICE = "/grpc.health.v1.Health/";

  private static final int SERVING = 1;
  private static final int NOT_SERVING = 2;
  private static final int SERVICE_UNKNOWN = 3;

  private Health() {}

  static boolean isAt(String path) {
    return path.endsWith(SERVICE + "Check") || path.endsWith(SERVICE + "Watch");
  }

  /** A watch ends once it has told of the shutdown, which would otherwise wait for it. */
  static Flux<ByteBuffer> answer(String path, ByteBuffer request, Server server) {
    String service = FlightProto.readText(request, FlightProto.ONLY);
    boolean known = service.isEmpty() || Method.SERVICE.equals("/" + service + "/");
    int now = !known ? SERVICE_UNKNOWN : server.isShuttingDown() ? NOT_SERVING : SERVING;
    Flux<Integer> statuses =
        path.endsWith("Watch")
            ? Flux.just(now)
                .concatWith(server.onShutdown().thenReturn(NOT_SERVING))
                .distinctUntilChanged()
            : known
                ? Flux.just(now)
                : Flux.error(FlightStatus.NOT_FOUND.because("there is no such service"));
    return statuses.map(
        status -> new ProtoWriter().number(FlightProto.ONLY, status).toByteBuffer());
  }
}
