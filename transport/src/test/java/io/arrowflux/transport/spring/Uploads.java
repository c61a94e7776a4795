package io.arrowflux.transport.spring;

import io.arrowflux.ArrowStream;
import java.util.List;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Routes that take their bodies in each way, for WebFlux and MVC alike. */
@RestController
class Uploads {
  record Note(String text) {}

  @PostMapping("/uploads/stream")
  Mono<String> stream(@RequestBody ArrowStream in) {
    return in.batches()
        .reduce(0, (rows, batch) -> rows + batch.rowCount())
        .map(rows -> rows + " rows of " + in.schema().fields().size());
  }

  @PostMapping("/uploads/echo")
  ArrowStream echo(@RequestBody ArrowStream in) {
    return in;
  }

  @PostMapping("/uploads/flux")
  Mono<String> flux(@RequestBody Flux<Note> notes) {
    return notes.count().map(String::valueOf);
  }

  @PostMapping("/uploads/list")
  String list(@RequestBody List<Note> notes) {
    return String.valueOf(notes.size());
  }
}
