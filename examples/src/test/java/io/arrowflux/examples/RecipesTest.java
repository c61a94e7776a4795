package io.arrowflux.examples;

import static io.arrowflux.column.SortKey.ascending;
import static io.arrowflux.column.SortKey.descending;
import static io.arrowflux.examples.OtherSide.JAVASCRIPT;
import static io.arrowflux.examples.OtherSide.PYTHON;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arrowflux.ArrowDecoder;
import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowInput;
import io.arrowflux.ArrowMessages;
import io.arrowflux.ArrowOutput;
import io.arrowflux.ArrowStream;
import io.arrowflux.Broadcast;
import io.arrowflux.Partitioning;
import io.arrowflux.Position;
import io.arrowflux.PositionedBatch;
import io.arrowflux.Resumable;
import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.flatbuf.FlatBufferBuilder;
import io.arrowflux.flatbuf.FlatReader;
import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.jdbc.ArrowJdbc;
import io.arrowflux.recording.Recording;
import io.arrowflux.rows.Rows;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.sql.InsertOptions;
import io.arrowflux.sql.SqlQuery;
import io.arrowflux.transport.ArrowClient;
import io.arrowflux.transport.ArrowSource;
import io.arrowflux.transport.Authenticator;
import io.arrowflux.transport.IncomingCall;
import io.arrowflux.transport.Refusal;
import io.arrowflux.transport.RunningServer;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.flight.ArrowFlight;
import io.arrowflux.transport.flight.FlightAuthenticator;
import io.arrowflux.transport.flight.FlightCall;
import io.arrowflux.transport.flight.FlightClient;
import io.arrowflux.transport.flight.FlightData;
import io.arrowflux.transport.flight.FlightDescriptor;
import io.arrowflux.transport.flight.FlightEndpoint;
import io.arrowflux.transport.flight.FlightInfo;
import io.arrowflux.transport.flight.FlightService;
import io.arrowflux.transport.flight.FlightStatus;
import io.arrowflux.transport.flight.Payload;
import io.arrowflux.transport.flight.sql.FlightSql;
import io.arrowflux.transport.flight.sql.FlightSqlService;
import io.arrowflux.transport.http.ArrowHttp;
import io.arrowflux.transport.tcp.ArrowTcp;
import io.arrowflux.transport.websocket.ArrowWebSocket;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServer;
import reactor.netty.tcp.TcpServer;

/** The code of docs/recipes.md. Its Python and JavaScript run too, where they can. */
@Timeout(120)
class RecipesTest {
  private static final Rows<Trade> ROWS = Rows.of(Trade.class);

  private final Flux<Trade> trades = Trade.generate(1_000);
  private final ArrowStream stream = ROWS.stream(trades);
  private final HttpServer http = HttpServer.create().host("127.0.0.1");

  private final List<Long> saved = new ArrayList<>();

  private final Set<OtherSide> missing = EnumSet.noneOf(OtherSide.class);

  @TempDir Path folder;

  /** A recipe whose other side could not run is reported as skipped, and not as passed. */
  @AfterEach
  void reportWhatDidNotRun() {
    Assumptions.assumeTrue(missing.isEmpty(), () -> "only the Java side ran, without " + missing);
  }

  @Test
  void serveRecords() throws Exception {
    RunningServer server =
        ArrowHttp.server(http).send(Rows.of(Trade.class).stream(trades)).bindNow();
    try (server) {
      int port = server.port();
      ArrowClient client = ArrowHttp.client(HttpClient.create(), "http://127.0.0.1:" + port);
      assertTrades(client.receive());
      assertPrints(PYTHON, "Serve records", server.port(), "1000");
      assertPrints(JAVASCRIPT, "Serve records", server.port(), "1000");
    }
  }

  @Test
  void flightWithAToken() throws Exception {
    RunningServer server =
        ArrowFlight.server(http)
            .withAuthenticator(FlightAuthenticator.ofToken("open-sesame", "analyst"))
            .send(stream)
            .bindNow();
    String location = "grpc://127.0.0.1:" + server.port();
    FlightClient client = ArrowFlight.client(location).withToken("open-sesame");
    Flux<RecordBatch> batches = client.flight(FlightDescriptor.path("trades")).receive();
    try (server) {
      assertTrades(batches);
      assertPrints(PYTHON, "Serve Flight", server.port(), "1000");
    }
  }

  @Test
  void takeUploads() throws Exception {
    Path target = folder.resolve("upload.arrows");
    RunningServer server =
        ArrowHttp.server(http).receive(in -> ArrowFlux.write(target, in)).bindNow();
    try (server) {
      ArrowHttp.client(HttpClient.create(), "http://127.0.0.1:" + server.port())
          .send(stream)
          .block();
      assertTrades(ArrowFlux.read(target));
      assertPrints(PYTHON, "Store an upload", server.port(), "204");
    }
  }

  @Test
  void sumEmbeddings() throws Exception {
    DataType pair = new DataType.FixedSizeList(Field.nullable("item", DataType.FLOAT32), 2);
    RecordBatch two =
        RecordBatch.of(
            Schema.of(Field.nullable("embedding", pair)),
            Column.of(pair, List.of(1f, 2f), List.of(3f, 4f)));
    InputStream input =
        new ByteArrayInputStream(
            canRun(PYTHON)
                ? PYTHON.run("Sum embeddings", folder, 0)
                : ArrowMessages.encodeStream(two));
    double[] sum = new double[2];
    try (ArrowInput in = ArrowInput.open(input)) {
      while (in.hasNext()) {
        Column embeddings = in.next().column("embedding");
        for (int row = 0; row < embeddings.length(); row++) {
          float[] embedding = embeddings.getFloats(row);
          Arrays.setAll(sum, i -> sum[i] + embedding[i]);
        }
      }
    }
    assertThat(sum).containsExactly(4, 6);
  }

  @Test
  void joinFilterAndBroadcast() {
    Path yesterday = written("a.arrows", stream.select("sym", "qty"));
    Path today =
        written(
            "b.arrows",
            stream.conformTo(
                Schema.of(
                    Field.nullable("qty", DataType.INT64),
                    Field.nullable("sym", DataType.UTF8_VIEW))));
    Flux<RecordBatch> both = ArrowFlux.read(yesterday).concatWith(ArrowFlux.read(today));
    Schema wanted =
        Schema.of(Field.nullable("sym", DataType.UTF8), Field.nullable("qty", DataType.INT64));
    Broadcast feed =
        ArrowStream.of(wanted, both.map(batch -> batch.conformTo(wanted)))
            .filter((batch, row) -> batch.column("qty").getLong(row) >= 100)
            .broadcast();
    RunningServer server = ArrowWebSocket.server(http).send(feed.stream()).bindNow();
    try (server) {
      assertThat(
              ArrowWebSocket.client(HttpClient.create(), "ws://127.0.0.1:" + server.port())
                  .receive()
                  .reduce(0L, (sum, batch) -> sum + batch.rowCount())
                  .block())
          .isEqualTo(2 * trades.filter(trade -> trade.qty() >= 100).count().block());
    }
  }

  @Test
  void splitByKey() {
    Flux<Void> done =
        stream
            .partition(Partitioning.byHash(4, "sym"))
            .flatMap(
                part ->
                    ArrowFlux.write(folder.resolve(part.key().get(0) + ".arrows"), part.stream()));
    done.blockLast();

    assertThat(
            Flux.range(0, 4)
                .concatMap(part -> ArrowFlux.read(folder.resolve(part + ".arrows")))
                .transform(ROWS.fromBatches())
                .toIterable())
        .containsExactlyInAnyOrderElementsOf(trades.toIterable());
  }

  @Test
  void loadInOneLine() throws Exception {
    Path source = written("in.arrows", stream);
    var database = new JdbcDataSource();
    database.setURL("jdbc:h2:" + folder.resolve("shop"));

    InsertOptions byId = InsertOptions.defaults().withCreate(true).withKey("id");
    Mono<Long> rows = ArrowJdbc.insert(database, "trades", ArrowFlux.read(source), byId);

    assertThat(rows.repeat(1).collectList().block()).containsExactly(1_000L, 1_000L);
    assertThat(ArrowJdbc.query(database, "select * from trades").batches().blockLast().rowCount())
        .isEqualTo(1_000);
  }

  @Test
  void loadAndExportATable() throws Exception {
    Path source = written("in.arrows", stream);
    Path target = folder.resolve("trades.arrow");
    var database = new JdbcDataSource();
    database.setURL("jdbc:h2:mem:recipes");
    try (Connection connection = database.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(
          "create table trades(\"id\" bigint, \"time\" timestamp(9) with time zone, \"sym\" varchar, \"price\" double, \"qty\" int)");
      connection.setAutoCommit(false);
      long rows =
          ArrowFlux.read(source, in -> ArrowJdbc.insert(connection, "trades", in)).blockLast();
      connection.commit();
      EncodeOptions zstdFile =
          EncodeOptions.defaults().withFormat(Format.FILE).withCompression(Compression.ZSTD);
      SqlQuery query = ArrowJdbc.query(database, "select * from trades limit ?", 5_000);
      query.open(in -> ArrowFlux.write(target, in, zstdFile)).blockLast();
      assertThat(rows).isEqualTo(1_000);
    }
    assertTrades(ArrowFlux.read(target));
    assertPrints(PYTHON, "Export a query", 0, "1000");
  }

  @Test
  void queryOverHttp() {
    HttpServer database =
        http.handle(
            (request, response) ->
                request
                    .receive()
                    .aggregate()
                    .asString()
                    .filter("select 1"::equals)
                    .flatMap(sql -> ArrowHttp.respond(request, response).send(stream)));
    try (RunningServer server =
        ArrowHttp.guarded(database, TransportOptions.defaults()).bindNow()) {
      String url = "http://127.0.0.1:" + server.port();
      String sql = "select 1";
      ArrowClient client =
          ArrowHttp.query(
              HttpClient.create(), url, sql.getBytes(UTF_8), TransportOptions.defaults());
      Flux<RecordBatch> batches = client.receive();
      assertTrades(batches);
    }
  }

  @Test
  void carryFrames() {
    record Envelope(ByteBuffer metadata, ByteBuffer body) {}

    Flux<Envelope> sent =
        ArrowFlux.encodeFrames(stream).map(frame -> new Envelope(frame.metadata(), frame.body()));
    Flux<RecordBatch> received =
        ArrowFlux.decodeFrames(sent.map(each -> ArrowMessages.frame(each.metadata(), each.body())));
    assertTrades(received);
  }

  @Test
  void writeAndPushWithoutReactor() throws IOException {
    RecordBatch batch = ROWS.toBatch(trades.toIterable());
    var output = new ByteArrayOutputStream();
    try (ArrowOutput out = ArrowOutput.open(output, batch.schema())) {
      out.write(batch);
      out.finish(); // without this, the reader sees a failure
    }
    List<RecordBatch> batches = new ArrayList<>();
    ByteBuffer chunk = ByteBuffer.wrap(output.toByteArray());
    ArrowDecoder decoder = ArrowDecoder.create();
    decoder.decode(chunk, batches::add); // for each chunk
    decoder.finish(batches::add); // throws if the input was cut short
    assertThat(batches).containsExactly(batch);
  }

  @Test
  void aServiceOfItsOwn() {
    FlightService service =
        new FlightService() {
          @Override
          public Flux<FlightData> doGet(FlightCall call, Payload ticket) {
            return ticket.text().equals("trades")
                ? FlightData.from(stream)
                : Flux.error(FlightStatus.NOT_FOUND.because("there are only trades"));
          }
        };
    HttpServer routed =
        http.route(
            routes ->
                routes.post(
                    ArrowFlight.ROUTE, (req, res) -> ArrowFlight.respond(req, res).serve(service)));
    RunningServer server = ArrowFlight.guarded(routed, TransportOptions.defaults()).bindNow();
    try (server) {
      FlightClient client = ArrowFlight.client("grpc://127.0.0.1:" + server.port());
      Flux<RecordBatch> batches =
          FlightData.read(client.doGet(Payload.of("trades")), ArrowStream::batches);
      assertTrades(batches);
    }
  }

  @Test
  void compressWhatAServerSends() throws Exception {
    TcpServer tcp = TcpServer.create().host("127.0.0.1");
    TransportOptions zstd =
        TransportOptions.defaults()
            .withEncoding(EncodeOptions.defaults().withCompression(Compression.ZSTD));
    RunningServer server = ArrowTcp.server(tcp, zstd).send(stream).bindNow();
    try (server;
        var socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
      byte[] sent = socket.getInputStream().readAllBytes();
      assertThat(sent.length)
          .isLessThan(ArrowMessages.encodeStream(ROWS.toBatch(trades.toIterable())).length * 3 / 4);
      assertTrades(ArrowFlux.decode(Mono.just(ByteBuffer.wrap(sent))));
    }
  }

  @Test
  void answerGetFlightInfo() {
    FlightService service =
        new FlightService() {
          @Override
          public Mono<FlightInfo> getFlightInfo(FlightCall call, FlightDescriptor descriptor) {
            List<FlightEndpoint> parts = List.of(FlightEndpoint.of(Payload.of("trades")));
            return descriptor.equals(FlightDescriptor.path("trades"))
                ? Mono.just(FlightInfo.of(descriptor, stream.schema(), parts))
                : Mono.empty();
          }

          @Override
          public Flux<FlightData> doGet(FlightCall call, Payload ticket) {
            return FlightData.from(stream);
          }
        };
    try (RunningServer server = ArrowFlight.server(http).serve(service).bindNow()) {
      FlightClient client = ArrowFlight.client("grpc://127.0.0.1:" + server.port());
      assertTrades(client.flight(FlightDescriptor.path("trades")).receive());
      assertThatThrownBy(() -> client.flight(FlightDescriptor.path("other")).receive().blockLast())
          .hasMessageContaining("NOT_FOUND");
    }
  }

  @Test
  void sortABatch() {
    RecordBatch batch =
        RecordBatch.builder(
                Schema.of(
                    Field.nullable("sym", DataType.UTF8),
                    Field.nullable("price", DataType.FLOAT64)))
            .addRow("B", 9.0)
            .addRow("A", 1.0)
            .addRow("A", Double.NaN)
            .addRow("A", null)
            .addRow("A", 2.0)
            .build();
    RecordBatch sorted = batch.sort(ascending("sym"), descending("price").withNullsFirst());
    assertThat(sorted.column("price").asList()).containsExactly(null, Double.NaN, 2.0, 1.0, 9.0);
  }

  @Test
  void writeAndReadAFlatBuffer() {
    var builder = new FlatBufferBuilder();
    int sym = builder.createString("ABC"); // what a table refers to is written before it
    builder.startTable(2);
    builder.addOffset(0, sym);
    builder.addI64(1, 250, 0); // the slot, the value and the default
    byte[] message = builder.finish(builder.endTable());

    var reader = new FlatReader(message);
    String symbol = reader.getString(reader.root(), 0);
    long qty = reader.getI64(reader.root(), 1, 0);

    assertThat(symbol).isEqualTo("ABC");
    assertThat(qty).isEqualTo(250);
  }

  private Path written(String name, ArrowStream rows) {
    ArrowFlux.write(folder.resolve(name), rows).block();
    return folder.resolve(name);
  }

  private void assertTrades(Flux<RecordBatch> batches) {
    assertThat(batches.transform(ROWS.fromBatches()).toIterable())
        .containsExactlyElementsOf(trades.toIterable());
  }

  private void assertPrints(OtherSide side, String heading, int port, String printed)
      throws Exception {
    if (canRun(side)) {
      assertThat(new String(side.run(heading, folder, port), UTF_8).strip()).isEqualTo(printed);
    }
  }

  private boolean canRun(OtherSide side) {
    if (!side.isThere()) {
      missing.add(side);
    }
    return side.isThere();
  }

  @Test
  void flightSql() throws Exception {
    FlightSqlService tables = FlightSqlService.ofTables(Map.of("trades", stream));
    RunningServer server = ArrowFlight.server(http).serve(FlightSql.of(tables)).bindNow();
    try (server) {
      assertTrades(
          ArrowFlight.client("grpc://127.0.0.1:" + server.port())
              .sql()
              .query("select * from trades", ArrowStream::batches));
    }
  }

  @Test
  void resumeADownload() throws Exception {
    Path path = written("in.arrows", stream.rebatch(100));
    RunningServer server = ArrowHttp.server(http).sendResumable(Resumable.of(path)).bindNow();
    ArrowClient client = ArrowHttp.client(HttpClient.create(), "http://127.0.0.1:" + server.port());
    Flux<RecordBatch> batches = client.resuming().receive();
    Position stored = client.resuming().read(Position.START).elementAt(6).block().next();
    Flux<Void> done =
        client.resuming().read(stored).concatMap(each -> save(each.batch(), each.next()));

    try (server) {
      assertTrades(batches);
      done.blockLast();
      assertThat(saved).containsExactly(800L, 900L, 1000L);
    }
  }

  @Test
  void resumeFromPython() throws Exception {
    Resumable failing =
        Resumable.of(
            "trades",
            row ->
                stream
                    .slice(row, 400)
                    .transform(
                        all ->
                            row < 600
                                ? all.concatWith(Mono.error(new IllegalStateException()))
                                : all));

    try (RunningServer server =
        ArrowHttp.server(http, TransportOptions.defaults().withErrorHandler((peer, error) -> {}))
            .sendResumable(failing)
            .bindNow()) {
      assertTrades(
          ArrowHttp.client(HttpClient.create(), "http://127.0.0.1:" + server.port())
              .resuming()
              .receive());
      assertPrints(PYTHON, "Resume from Python", server.port(), "1000");
    }
  }

  @Test
  void recordAStream() {
    Recording recording = Recording.in(folder).withTimePerFile(Duration.ofHours(1));
    Flux<Position> stored = recording.append(stream);

    assertThat(stored.blockLast().row()).isEqualTo(1_000);
    assertTrades(recording.read(Position.START).map(PositionedBatch::batch));
  }

  @Test
  void serveOneUser() {
    Authenticator authenticator = Mono::just;
    ArrowSource forAnn =
        out ->
            IncomingCall.current()
                .filter(call -> call.user().equals(Optional.of("ann")))
                .switchIfEmpty(Mono.error(Refusal.FORBIDDEN.because("these trades are Ann's")))
                .then(out.apply(stream));
    RunningServer server =
        ArrowHttp.server(http).withAuthenticator(authenticator).send(forAnn).bindNow();

    try (server) {
      ArrowClient client =
          ArrowHttp.client(HttpClient.create(), "http://127.0.0.1:" + server.port());
      assertTrades(client.withToken("ann").receive());
      assertThatThrownBy(client.withToken("bob").receive()::blockLast).hasMessageContaining("403");
    }
  }

  private Mono<Void> save(RecordBatch batch, Position next) {
    assertThat(batch.rowCount()).isEqualTo(100);
    return Mono.fromRunnable(() -> saved.add(next.row()));
  }
}
