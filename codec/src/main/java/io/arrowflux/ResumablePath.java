package io.arrowflux;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * A file as a resumable stream, which is named after the file's version and the options that it is
 * read with.
 */
record ResumablePath(Path path, @Nullable FileFormat format) implements Resumable {
  static final String NAME_PREFIX = "file-";

  @Override
  public <T> Flux<T> read(
      Position from, BiFunction<Position, ArrowStream, ? extends Publisher<T>> scope) {
    return versionFor(from)
        .flatMapMany(
            version -> {
              Position first = placed(from, version);
              // Check the version again: the file may have been replaced just before it was opened.
              return open(
                  in ->
                      versionFor(from)
                          .flatMapMany(
                              opened ->
                                  scope.apply(
                                      placed(first, opened),
                                      Replay.from(first, in)
                                          .transform(all -> UnchangedBatches.of(opened, all)))));
            });
  }

  private <T> Flux<T> open(Function<ArrowStream, Publisher<T>> scope) {
    return format == null ? ArrowFlux.read(path, scope) : format.read(path, scope);
  }

  private Mono<FileVersion> versionFor(Position wanted) {
    return Mono.fromCallable(() -> FileVersion.of(path, !wanted.isStart()))
        .subscribeOn(Schedulers.boundedElastic());
  }

  private Position placed(Position wanted, FileVersion version) {
    String facts = version.attributes() + (format == null ? "" : format.toString());
    String name = NAME_PREFIX + UUID.nameUUIDFromBytes(facts.getBytes(StandardCharsets.UTF_8));
    return wanted.within(name, 0, Long.MAX_VALUE);
  }
}
