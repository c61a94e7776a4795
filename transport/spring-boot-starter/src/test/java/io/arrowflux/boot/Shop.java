package io.arrowflux.boot;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.rows.Rows;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** An application that has no code for Arrow. */
@SpringBootApplication(proxyBeanMethods = false)
@RestController
class Shop {
  record Order(long orderId, String item, @JsonIgnore String cardNumber) {}

  record Tick(long value) {}

  static final RecordBatch TICKS = Rows.of(Tick.class).toBatch(List.of(new Tick(1)));

  final CompletableFuture<Boolean> cancelled = new CompletableFuture<>();

  @GetMapping("/orders")
  Flux<Order> orders() {
    return Flux.just(new Order(7, "tea", "4111"));
  }

  @PostMapping("/orders")
  int count(@RequestBody List<Order> orders) {
    return orders.size();
  }

  @GetMapping("/failing")
  Flux<RecordBatch> failing() {
    return Flux.just(TICKS).concatWith(Mono.error(new IllegalStateException("lost the database")));
  }

  @GetMapping("/feed")
  Flux<RecordBatch> feed() {
    return Flux.just(TICKS)
        .repeat()
        .delayElements(Duration.ofMillis(5))
        .doOnCancel(() -> cancelled.complete(true));
  }

  static List<Order> many(int count) {
    return Collections.nCopies(count, new Order(1, "x".repeat(100), ""));
  }
}
