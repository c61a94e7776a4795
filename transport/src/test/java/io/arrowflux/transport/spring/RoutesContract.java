package io.arrowflux.transport.spring;

import static io.arrowflux.transport.http.ArrowHttp.FILE_TYPE;
import static io.arrowflux.transport.http.ArrowHttp.STREAM_TYPE;
import static io.arrowflux.transport.testing.Batches.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowMessages;
import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.rows.Rows;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.transport.spring.Routes.User;
import io.arrowflux.transport.testing.Batches;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.http.MediaType;
import org.springframework.test.web.reactive.server.WebTestClient;

/** What holds for {@link Routes} in WebFlux and in MVC alike, on WebTestClient's mock servers. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class RoutesContract {
  static final MediaType ARROW = MediaType.valueOf(STREAM_TYPE);
  static final String ARROW_OR_JSON = STREAM_TYPE + ", application/json;q=0.5";
  static final int WHOLE_BODY_LIMIT = 256 << 10;

  record Shown(String name, String role) {}

  record Upload(String name, String password, String role) {}

  private final Routes routes = new Routes();
  WebTestClient web;

  abstract WebTestClient.Builder serve(Routes routes);

  @BeforeAll
  void connect() {
    web = serve(routes).responseTimeout(PATIENCE).codecs(ArrowCodecs::register).build();
  }

  @ParameterizedTest
  @ValueSource(strings = {"flux", "list", "array", "later", "entity", "untyped", "either"})
  void rowsAreArrowOrJsonAndShowTheSame(String route) {
    String path = "/users/" + route;

    assertThat(Batches.decode(body(path, ARROW_OR_JSON, STREAM_TYPE)))
        .containsExactly(Rows.of(Shown.class).toBatch(List.of(new Shown("Ada", "admin"))));
    for (String accept :
        List.of("*/*", "application/json, " + STREAM_TYPE, STREAM_TYPE + ";q=0, */*")) {
      assertThat(new String(body(path, accept, "application/json"), UTF_8))
          .isEqualTo("[{\"name\":\"Ada\",\"role\":\"admin\"}]");
    }
  }

  @Test
  void aClientReadsRowsIntoTheServersOwnClass() {
    get("/users/flux", STREAM_TYPE)
        .expectBodyList(User.class)
        .contains(new User("Ada", null, null));
    get("/users/list", FILE_TYPE)
        .expectHeader()
        .contentType(FILE_TYPE)
        .expectBody(Shown[].class)
        .isEqualTo(new Shown[] {new Shown("Ada", "admin")});
  }

  @Test
  void otherTypesOfTheApplicationStayAsTheyWere() {
    assertThat(
            new String(body("/users/flux", "application/x-ndjson", "application/x-ndjson"), UTF_8))
        .isEqualTo("{\"name\":\"Ada\",\"role\":\"admin\"}\n");
    assertThat(new String(body("/users/flux", "text/event-stream", "text/event-stream"), UTF_8))
        .containsPattern("^data: ?\\{");
    get("/users/list", "text/csv").expectStatus().isEqualTo(406);
    get("/bytes", STREAM_TYPE).expectBodyList(RecordBatch.class).isEqualTo(Routes.BATCHES);
  }

  @ParameterizedTest
  @ValueSource(strings = {"view", "view-list", "loose", "either", "maps"})
  void whatArrowCannotHoldOrFollowFallsToJson(String route) {
    get("/declined/" + route, ARROW_OR_JSON)
        .expectHeader()
        .contentTypeCompatibleWith(MediaType.APPLICATION_JSON)
        .expectBody(String.class)
        .value(json -> assertThat(json).contains("Ada").doesNotContain("admin"));
    get("/declined/" + route, STREAM_TYPE).expectStatus().isEqualTo(406);
  }

  @ParameterizedTest
  @ValueSource(strings = {"flux", "list", "stream"})
  void ourOwnTypesAreArrowWhateverIsAccepted(String route) {
    for (String accept :
        List.of(
            "application/json, text/plain, */*",
            "application/json",
            "text/html",
            "text/event-stream",
            "*/*")) {
      assertThat(Batches.decode(body("/own/" + route, accept, STREAM_TYPE)))
          .isEqualTo(Routes.BATCHES);
    }
    body("/own/" + route, FILE_TYPE + ";codecs=lz4", FILE_TYPE + ";codecs=lz4");
  }

  @Test
  void aSourceIsOpenWhileItIsWritten() {
    assertThat(Batches.decode(body("/own/source", "application/json, */*", STREAM_TYPE)))
        .isEqualTo(Routes.BATCHES);
    assertThat(routes.scopeEnd).succeedsWithin(PATIENCE);
    get("/forbidden", "*/*").expectStatus().isForbidden();
  }

  @ParameterizedTest
  @ValueSource(strings = {"/users/flux", "/users/list", "/own/flux", "/own/list"})
  void aQualityOfZeroNeverGetsArrow(String path) {
    get(path, STREAM_TYPE + ";q=0").expectStatus().isEqualTo(406);
    body(path, STREAM_TYPE + ";q=0, " + FILE_TYPE, FILE_TYPE);
  }

  @Test
  void noRowsStillHaveTheirSchema() {
    assertThat(
            ArrowMessages.decodeSchema(
                ByteBuffer.wrap(body("/users/none", STREAM_TYPE, STREAM_TYPE))))
        .isEqualTo(Rows.of(Shown.class).schema());
    assertThat(
            ArrowMessages.decodeSchema(ByteBuffer.wrap(body("/own/no-rows", "*/*", STREAM_TYPE))))
        .isEqualTo(Batches.SCHEMA);
  }

  @ParameterizedTest
  @ValueSource(strings = {"list", "array", "entity", "one"})
  void anUploadSetsNoMoreThanItsJsonDoes(String route) {
    var upload = new Upload("Eve", "pw", "admin");
    for (MediaType type : List.of(ARROW, MediaType.APPLICATION_JSON)) {
      post("/users/" + route, type, route.equals("one") ? upload : List.of(upload))
          .expectStatus()
          .isOk()
          .expectBody(String.class)
          .isEqualTo(List.of(new User("Eve", "pw", null)).toString());
    }
  }

  @Test
  void listsOfNothingAndOfBatchesAreUploaded() {
    post("/users/list", ARROW, List.of()).expectBody(String.class).isEqualTo("[]");
    post("/own/list", ARROW, Routes.BATCHES)
        .expectBodyList(RecordBatch.class)
        .isEqualTo(Routes.BATCHES);
  }

  @ParameterizedTest
  @ValueSource(strings = {"view", "loose"})
  void anUploadThatArrowCannotHoldOrFollowIsUnsupported(String route) {
    post("/declined/" + route, ARROW, List.of(new Upload("Eve", "pw", "admin")))
        .expectStatus()
        .isEqualTo(415);
  }

  @Test
  void aBadUploadIsABadRequest() {
    var upload = new Upload("Eve", "pw", "admin");
    byte[] whole = Batches.bytes(Routes.BATCHES);

    post("/users/one", ARROW, List.of(upload, upload)).expectStatus().isBadRequest();
    post("/users/list", ARROW, whole).expectStatus().isBadRequest();
    post("/own/list", ARROW, Arrays.copyOf(whole, whole.length - 20)).expectStatus().isBadRequest();
  }

  @Test
  void aListIsLimitedByWhatItsBatchesTakeOnceDecompressed() {
    List<RecordBatch> batches = Collections.nCopies(4, Batches.batch(0, WHOLE_BODY_LIMIT / 3));
    byte[] small =
        ArrowMessages.encodeStream(
            Batches.SCHEMA, batches, EncodeOptions.defaults().withCompression(Compression.LZ4));

    assertThat(small.length).isLessThan(WHOLE_BODY_LIMIT / 10);
    post("/own/list", ARROW, small).expectStatus().isEqualTo(413);
  }

  @Test
  void anUploadIsStreamedWhateverItsSize() {
    List<RecordBatch> batches = Collections.nCopies(8, Batches.batch(0, WHOLE_BODY_LIMIT / 3));
    byte[] bytes = Batches.bytes(batches);

    post("/uploads/stream", ARROW, bytes)
        .expectBody(String.class)
        .isEqualTo(8 * batches.get(0).rowCount() + " rows of " + Batches.SCHEMA.fields().size());
    post("/uploads/stream", ARROW, Batches.bytes(List.of()))
        .expectBody(String.class)
        .isEqualTo("0 rows of " + Batches.SCHEMA.fields().size());
    post("/uploads/stream", ARROW, Arrays.copyOf(bytes, bytes.length - 20))
        .expectStatus()
        .isBadRequest();
    post("/uploads/flux", ARROW, notes(1_000, 5_000)).expectBody(String.class).isEqualTo("5000");
    post("/uploads/echo", ARROW, Batches.bytes(Batches.list(3, 100)))
        .expectBodyList(RecordBatch.class)
        .isEqualTo(Batches.list(3, 100));
  }

  @Test
  void rowsAreLimitedByWhatTheyExpandTo() {
    post("/uploads/list", ARROW, notes(1_000, 200)).expectBody(String.class).isEqualTo("200");
    post("/uploads/list", ARROW, notes(1_000, 300)).expectStatus().isEqualTo(413);
  }

  @Test
  void aWildcardNeverChoosesArrow() {
    assertThat(
            String.valueOf(
                get("/users/list", "application/json;q=0, */*")
                    .returnResult(byte[].class)
                    .getResponseHeaders()
                    .getContentType()))
        .doesNotContain("arrow");
    assertThat(
            String.valueOf(
                get("/users/flux", "application/json;q=0, application/*")
                    .returnResult(byte[].class)
                    .getResponseHeaders()
                    .getContentType()))
        .doesNotContain("arrow");
  }

  /** So many rows of one text, which a dictionary holds once. */
  static byte[] notes(int length, int rows) {
    var type = DataType.dictionaryOf(DataType.INT8, DataType.UTF8);
    RecordBatch batch =
        RecordBatch.of(
            Schema.of(Field.nullable("text", type)),
            Column.of(type, Collections.nCopies(rows, "x".repeat(length)).toArray()));
    return ArrowMessages.encodeStream(
        batch, EncodeOptions.defaults().withCompression(Compression.ZSTD));
  }

  WebTestClient.ResponseSpec get(String path, String accept) {
    return web.get().uri(path).header("Accept", accept).exchange();
  }

  WebTestClient.ResponseSpec post(String path, MediaType type, Object body) {
    return web.post().uri(path).contentType(type).bodyValue(body).exchange();
  }

  /** The body of a negotiated answer. */
  byte[] body(String path, String accept, String expectedType) {
    var result =
        get(path, accept)
            .expectStatus()
            .isOk()
            .expectHeader()
            .contentTypeCompatibleWith(expectedType)
            .expectBody(byte[].class)
            .returnResult();
    assertThat(result.getResponseHeaders().getVary()).containsOnlyOnce("Accept");
    return result.getResponseBody();
  }
}
