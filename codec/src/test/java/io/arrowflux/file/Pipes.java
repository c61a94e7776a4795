package io.arrowflux.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Named pipes, and their other ends. */
final class Pipes {
  private Pipes() {}

  static Path create(Path directory) throws IOException, InterruptedException {
    Path pipe = directory.resolve("pipe");
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();
    return pipe;
  }

  /** Starts it now. Opening one end of a pipe waits for the other. */
  static <T> Mono<T> inBackground(Callable<T> action) {
    return Mono.fromFuture(
        Mono.fromCallable(action).subscribeOn(Schedulers.boundedElastic()).toFuture());
  }
}
