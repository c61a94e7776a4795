package io.arrowflux.transport.spring;

import static com.fasterxml.jackson.annotation.JsonProperty.Access.READ_ONLY;
import static com.fasterxml.jackson.annotation.JsonProperty.Access.WRITE_ONLY;
import static io.arrowflux.transport.http.ArrowHttp.STREAM_TYPE;
import static org.springframework.http.MediaType.APPLICATION_JSON_VALUE;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonView;
import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.transport.ArrowSource;
import io.arrowflux.transport.testing.Batches;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.springframework.http.HttpEntity;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A controller that WebFlux and MVC can both serve. */
@RestController
class Routes {
  interface Public {}

  record User(
      @JsonView(Public.class) String name,
      @JsonProperty(access = WRITE_ONLY) String password,
      @JsonProperty(access = READ_ONLY) String role) {}

  record Loose(String name, Object anything) {}

  static final List<User> USERS = List.of(new User("Ada", "s3cret", "admin"));
  static final List<RecordBatch> BATCHES = Batches.list(3, 100);

  /** Completed when the scoped source closes, after which it has no batches to give. */
  final CompletableFuture<String> scopeEnd = new CompletableFuture<>();

  @GetMapping("/users/flux")
  Flux<User> flux() {
    return Flux.fromIterable(USERS);
  }

  @GetMapping("/users/list")
  List<User> list() {
    return USERS;
  }

  @GetMapping("/users/array")
  User[] array() {
    return USERS.toArray(User[]::new);
  }

  @GetMapping("/users/later")
  Mono<List<User>> later() {
    return Mono.just(USERS);
  }

  @GetMapping("/users/entity")
  ResponseEntity<Flux<User>> entity() {
    return ResponseEntity.ok().varyBy("Origin").body(flux());
  }

  @GetMapping("/users/untyped")
  ResponseEntity<?> untyped() {
    return ResponseEntity.ok(USERS);
  }

  @GetMapping(
      path = "/users/either",
      produces = {APPLICATION_JSON_VALUE, STREAM_TYPE})
  Set<User> either() {
    return Set.copyOf(USERS);
  }

  @GetMapping("/users/none")
  List<User> none() {
    return List.of();
  }

  @JsonView(Public.class)
  @GetMapping("/declined/view")
  Flux<User> view() {
    return flux();
  }

  @JsonView(Public.class)
  @GetMapping("/declined/view-list")
  ResponseEntity<List<User>> viewList() {
    return ResponseEntity.ok(USERS);
  }

  @GetMapping("/declined/loose")
  Flux<Loose> loose() {
    return Flux.just(new Loose("Ada", 1));
  }

  @GetMapping(
      path = "/declined/either",
      produces = {STREAM_TYPE, APPLICATION_JSON_VALUE})
  List<Loose> looseEither() {
    return List.of(new Loose("Ada", 1));
  }

  @GetMapping("/declined/maps")
  List<Map<String, Object>> maps() {
    return List.of(Map.of("name", "Ada"));
  }

  @GetMapping("/own/flux")
  Flux<RecordBatch> batches() {
    return Flux.fromIterable(BATCHES);
  }

  @GetMapping("/own/list")
  List<RecordBatch> batchList() {
    return BATCHES;
  }

  @GetMapping("/own/stream")
  Mono<ArrowStream> stream() {
    return Mono.just(Batches.stream(BATCHES));
  }

  @GetMapping("/own/source")
  ArrowSource source() {
    return out ->
        Mono.using(
            () -> scopeEnd,
            end -> out.apply(Batches.stream(batches().filter(batch -> !end.isDone()))),
            end -> end.complete("closed"));
  }

  @GetMapping("/own/no-rows")
  Flux<RecordBatch> noRows() {
    return Flux.just(Batches.ROWS.toBatch(List.of()));
  }

  @GetMapping(
      path = "/bytes",
      produces = {STREAM_TYPE, "application/octet-stream"})
  byte[] bytes() {
    return Batches.bytes(BATCHES);
  }

  @GetMapping("/forbidden")
  ArrowSource forbidden() {
    return out -> Mono.error(new ResponseStatusException(HttpStatus.FORBIDDEN));
  }

  @PostMapping("/users/list")
  String addAll(@RequestBody List<User> users) {
    return users.toString();
  }

  @PostMapping("/users/array")
  String addArray(@RequestBody User[] users) {
    return List.of(users).toString();
  }

  @PostMapping("/users/entity")
  String addEntity(HttpEntity<Set<User>> users) {
    return String.valueOf(users.getBody());
  }

  @PostMapping("/users/one")
  String addOne(@RequestBody User user) {
    return List.of(user).toString();
  }

  @PostMapping("/declined/view")
  String addViewed(@JsonView(Public.class) @RequestBody List<User> users) {
    return users.toString();
  }

  @PostMapping("/declined/loose")
  String addLoose(@RequestBody List<Loose> all) {
    return all.toString();
  }

  @PostMapping("/own/list")
  List<RecordBatch> echo(@RequestBody List<RecordBatch> batches) {
    return batches;
  }
}
