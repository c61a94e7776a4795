package io.arrowflux.transport.flight;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.Wire;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Each call against Arrow Java's Flight, in both roles. The variable is the peer's class path. */
@EnabledIfEnvironmentVariable(named = "FLIGHT_PEER", matches = ".+")
class ArrowJavaFlightTest extends FlightNetworkTest {
  private static final int ROWS = 50_000;
  private static final Schema NUMBERS = Schema.of(Field.nullable("n", DataType.INT64));
  private static final FlightDescriptor A = FlightDescriptor.path("a");
  private static final FlightInfo INFO =
      FlightInfo.of(A, NUMBERS, List.of(FlightEndpoint.of(Payload.of(new byte[] {1}))));

  private static final Flux<FlightData> DATA =
      Flux.range(0, 3)
          .map(
              i ->
                  FlightData.of(
                      RecordBatch.of(
                          NUMBERS,
                          Column.ofLongs(
                              LongStream.range(0, ROWS)
                                  .map(row -> (long) i * ROWS + row)
                                  .toArray())),
                      Payload.of("batch " + i)))
          .startWith(FlightData.of(NUMBERS));

  @Test
  void ourClientCallsTheirServer() throws Exception {
    FlightClient stranger = clientOf(portOf(peer("server")));
    failure(stranger.getFlightInfo(A), FlightStatus.UNAUTHENTICATED);
    failure(stranger.logIn("ann", "wrong"), FlightStatus.UNAUTHENTICATED);
    FlightClient client =
        stranger.logIn("ann", "secret").block(Batches.PATIENCE).withTimeout(Batches.PATIENCE);

    assertThat(all(client.getFlightInfo(A))).containsExactly(INFO);
    assertThat(all(client.listFlights(Payload.of("a")))).containsExactly(INFO);
    assertThat(all(client.pollFlightInfo(A))).extracting(PollInfo::info).containsExactly(INFO);
    assertThat(all(client.getSchema(A))).containsExactly(NUMBERS);
    assertThat(all(client.doGet(Payload.EMPTY))).isEqualTo(all(DATA));
    assertThat(all(client.doPut(A, DATA))).isEqualTo(all(described(DATA)));
    assertThat(all(client.doExchange(A, DATA))).isEqualTo(all(DATA));
    assertThat(all(client.listActions())).containsExactly(new ActionType("who", "tells"));
    Flux<Payload> results = client.doAction("s\u00fbr", Payload.EMPTY);
    assertThat(all(results.onErrorComplete())).containsExactly(Payload.of("ann"));
    assertThat(failure(results, FlightStatus.NOT_FOUND).description()).isEqualTo("100% s\u00fbr");
  }

  @Test
  void theirClientCallsOurServer() throws Exception {
    var logins =
        new FlightAuthenticator() {
          @Override
          public Mono<String> identify(String token) {
            return Mono.just(token);
          }

          @Override
          public Mono<String> logIn(String user, String password) {
            return Mono.just(user).filter(any -> password.equals("secret"));
          }
        };
    Process client =
        peer(
            "client",
            ""
                + start(
                    ArrowFlight.server(Wire.httpServer(), options)
                        .withAuthenticator(logins)
                        .serve(new Numbers())));

    assertThat(client.waitFor()).isZero();
  }

  @Test
  void ourSqlClientCallsTheirServer() throws Exception {
    FlightSqlClient sql =
        clientOf(portOf(peer("sql"))).logIn("ann", "secret").block(Batches.PATIENCE).sql();
    RecordBatch rows = RecordBatch.of(NUMBERS, Column.ofLongs(5, 6, 7));

    assertThat(all(sql.update("create table t(n bigint)"))).containsExactly(0L);
    assertThat(all(sql.update("insert into t select x from system_range(100, 5099)")))
        .containsExactly(5_000L);
    assertThat(
            all(
                sql.prepare(
                    "insert into t values (?)",
                    insert -> insert.update(ArrowStream.of(NUMBERS, Flux.just(rows, rows))))))
        .containsExactly(6L);
    assertThat(column(sql.query("select n from t", ArrowStream::batches), "N")).hasSize(5_006);
    assertThat(
            column(
                sql.prepare(
                    "select distinct n from t where n <= ? order by n",
                    select -> {
                      assertThat(select.parameterSchema().orElseThrow().field(0).type())
                          .isEqualTo(DataType.INT64);
                      return Flux.just(0, 1)
                          .concatMap(row -> select.query(rows.slice(row, 1), ArrowStream::batches));
                    }),
                "N"))
        .containsExactly(5L, 5L, 6L);
    assertThat(column(sql.catalogs(), "TABLE_CAT")).containsExactly("DB");
    assertThat(column(sql.schemas(null, "PUB%"), "TABLE_SCHEM")).containsExactly("PUBLIC");
    assertThat(column(sql.tables("DB", "PUBLIC", "_"), "TABLE_NAME")).containsExactly("T");
    assertThat(
            failure(
                sql.query("select nothing", ArrowStream::batches), FlightStatus.INVALID_ARGUMENT))
        .hasMessageContaining("NOTHING");
  }

  private static List<Object> column(Flux<RecordBatch> batches, String name) {
    return all(batches.flatMapIterable(batch -> batch.column(name).asList()));
  }

  private static Flux<Payload> described(Flux<FlightData> elements) {
    return elements
        .filter(element -> element.batch() != null)
        .map(
            element ->
                Payload.of(
                    element.metadata().text() + ": " + element.batch().column(0).get(ROWS - 1)));
  }

  private Process peer(String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "-cp",
                System.getenv("FLIGHT_PEER"),
                "io.arrowflux.peer.Peer"));
    command.addAll(List.of(arguments));
    Process peer =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    closing(peer::destroy);
    return peer;
  }

  private static int portOf(Process server) throws IOException {
    return Integer.parseInt(server.inputReader().readLine());
  }

  /** As the peer's class of this name. */
  private static final class Numbers implements FlightService {
    @Override
    public Flux<FlightInfo> listFlights(FlightCall call, Payload criteria) {
      return getFlightInfo(call, FlightDescriptor.path(criteria.text())).flux();
    }

    @Override
    public Mono<FlightInfo> getFlightInfo(FlightCall call, FlightDescriptor descriptor) {
      return Mono.just(INFO).filter(info -> descriptor.equals(A));
    }

    @Override
    public Mono<PollInfo> pollFlightInfo(FlightCall call, FlightDescriptor descriptor) {
      return Mono.just(new PollInfo(INFO, null, null, null));
    }

    @Override
    public Mono<Schema> getSchema(FlightCall call, FlightDescriptor descriptor) {
      return Mono.just(NUMBERS);
    }

    @Override
    public Flux<FlightData> doGet(FlightCall call, Payload ticket) {
      return DATA;
    }

    @Override
    public Flux<Payload> doPut(FlightCall call, FlightDescriptor descriptor, Flux<FlightData> in) {
      return described(in);
    }

    @Override
    public Flux<FlightData> doExchange(
        FlightCall call, FlightDescriptor descriptor, Flux<FlightData> in) {
      return in;
    }

    @Override
    public Flux<Payload> doAction(FlightCall call, String type, Payload body) {
      return Flux.just(Payload.of(call.user().orElseThrow()))
          .concatWith(Mono.error(FlightStatus.NOT_FOUND.because("100% " + type)));
    }

    @Override
    public Flux<ActionType> listActions(FlightCall call) {
      return Flux.just(new ActionType("who", "tells"));
    }
  }
}
