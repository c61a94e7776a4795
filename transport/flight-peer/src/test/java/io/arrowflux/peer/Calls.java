package io.arrowflux.peer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.arrow.flight.Action;
import org.apache.arrow.flight.ActionType;
import org.apache.arrow.flight.AsyncPutListener;
import org.apache.arrow.flight.CallOption;
import org.apache.arrow.flight.Criteria;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightRuntimeException;
import org.apache.arrow.flight.FlightStatusCode;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.Location;
import org.apache.arrow.flight.PutResult;
import org.apache.arrow.flight.Result;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Makes each call to a service that should answer as {@link Numbers} does. */
final class Calls {
  private static final List<String> BATCHES =
      List.of("batch 0: 49999", "batch 1: 99999", "batch 2: 149999");
  private static final FlightDescriptor PATH = FlightDescriptor.path("a");

  private Calls() {}

  static void check(int port) {
    FlightClient client =
        FlightClient.builder(Peer.MEMORY, Location.forGrpcInsecure(Peer.HOST, port)).build();
    assertFails(() -> client.getInfo(PATH), FlightStatusCode.UNAUTHENTICATED, "credentials");
    CallOption token = client.authenticateBasicToken("ann", "secret").orElseThrow();

    FlightInfo info = client.getInfo(PATH, token);
    assertThat(info).isEqualTo(new Numbers().getFlightInfo(null, PATH));
    assertThat(client.listFlights(new Criteria("a".getBytes(UTF_8)), token)).containsExactly(info);
    assertThat(client.pollInfo(PATH, token).getFlightInfo()).isEqualTo(info);
    assertThat(client.getSchema(PATH, token).getSchema()).isEqualTo(Numbers.SCHEMA);
    assertThat(described(client.getStream(info.getEndpoints().get(0).getTicket(), token)))
        .isEqualTo(BATCHES);
    assertThat(put(client, token)).isEqualTo(BATCHES);

    FlightClient.ExchangeReaderWriter exchange = client.doExchange(PATH, token);
    VectorSchemaRoot root = VectorSchemaRoot.create(Numbers.SCHEMA, Peer.MEMORY);
    exchange.getWriter().start(root);
    Numbers.send(exchange.getWriter(), root);
    exchange.getWriter().completed();
    assertThat(described(exchange.getReader())).isEqualTo(BATCHES);

    assertThat(client.listActions(token)).extracting(ActionType::getType).containsExactly("who");
    Iterator<Result> results = client.doAction(new Action("s\u00fbr"), token);
    assertThat(results.next().getBody()).asString(UTF_8).isEqualTo("ann");
    assertFails(results::next, FlightStatusCode.NOT_FOUND, "100% s\u00fbr");
  }

  private static List<String> put(FlightClient client, CallOption token) {
    List<String> results = new CopyOnWriteArrayList<>();
    var listener =
        new AsyncPutListener() {
          @Override
          public void onNext(PutResult result) {
            results.add(new String(Peer.bytes(result.getApplicationMetadata()), UTF_8));
          }
        };
    VectorSchemaRoot root = VectorSchemaRoot.create(Numbers.SCHEMA, Peer.MEMORY);
    FlightClient.ClientStreamListener out = client.startPut(PATH, root, listener, token);
    Numbers.send(out, root);
    out.completed();
    out.getResult();
    return results;
  }

  private static List<String> described(FlightStream in) {
    List<String> batches = new ArrayList<>();
    while (in.next()) {
      batches.add(Numbers.describe(in));
    }
    return batches;
  }

  private static void assertFails(Runnable call, FlightStatusCode code, String mention) {
    assertThatThrownBy(call::run)
        .hasMessageContaining(mention)
        .isInstanceOfSatisfying(
            FlightRuntimeException.class, e -> assertThat(e.status().code()).isEqualTo(code));
  }
}
