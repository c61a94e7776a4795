package io.arrowflux;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * A file as a resumable stream, which is named after the file's inode, size and times, and the
 * options that it is read with.
 */
record ResumablePath(Path path, @Nullable FileFormat format) implements Resumable {
  @Override
  public <T> Flux<T> read(
      Position from, BiFunction<Position, ArrowStream, ? extends Publisher<T>> scope) {
    return version()
        .flatMapMany(
            name -> {
              Position first = from.within(name, 0, Long.MAX_VALUE);
              // Check the version again: the file may have been replaced just before it was opened.
              return open(
                  in ->
                      version()
                          .flatMapMany(
                              opened ->
                                  scope.apply(
                                      first.within(opened, 0, Long.MAX_VALUE),
                                      Replay.from(first, in))));
            });
  }

  private <T> Flux<T> open(Function<ArrowStream, Publisher<T>> scope) {
    return format == null ? ArrowFlux.read(path, scope) : format.read(path, scope);
  }

  /** Tools such as cp can set the time of the last write, but not that of the last change. */
  private Mono<String> version() {
    return Mono.fromCallable(
            () -> {
              boolean unix = path.getFileSystem().supportedFileAttributeViews().contains("unix");
              String facts =
                  new TreeMap<>(
                          Files.readAttributes(
                              path,
                              unix
                                  ? "unix:size,lastModifiedTime,ctime,ino"
                                  : "size,lastModifiedTime,creationTime"))
                      + (format == null ? "" : format.toString());
              return "file-" + UUID.nameUUIDFromBytes(facts.getBytes(StandardCharsets.UTF_8));
            })
        .subscribeOn(Schedulers.boundedElastic());
  }
}
