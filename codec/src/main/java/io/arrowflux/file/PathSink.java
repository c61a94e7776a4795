package io.arrowflux.file;

import io.arrowflux.ipc.format.Framing;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Writes chunks to a path, where they appear only once all are written. */
public final class PathSink {
  private static final int CHUNKS_AHEAD = 16;

  private final Path target;

  /** Null for a pipe or device, which cannot be replaced and is written directly. */
  private final @Nullable Path temporary;

  private final FileChannel channel;
  private final AtomicInteger unwrittenChunks = new AtomicInteger();

  private PathSink(Path path) throws IOException {
    boolean exists = Files.exists(path);
    if (exists && !Files.isRegularFile(path)) {
      target = path;
      temporary = null;
      channel = FileChannel.open(path, StandardOpenOption.WRITE);
      return;
    }
    target = exists ? path.toRealPath() : path;
    temporary = target.resolveSibling(".arrowflux-" + UUID.randomUUID() + ".part");
    try {
      channel =
          FileChannel.open(temporary, StandardOpenOption.WRITE, StandardOpenOption.CREATE_NEW);
    } catch (NoSuchFileException e) { // the caller does not know the temporary name
      throw (IOException) new NoSuchFileException(path.toString()).initCause(e);
    } catch (AccessDeniedException e) {
      throw (IOException) new AccessDeniedException(path.toString()).initCause(e);
    }
  }

  public static Mono<Void> write(Path path, Flux<ByteBuffer> chunks) {
    return Mono.defer(
        () -> {
          // Shared, so that a cancellation that races with opening the file can still remove it.
          Mono<PathSink> opened =
              Mono.fromCallable(() -> new PathSink(path))
                  .subscribeOn(Schedulers.boundedElastic())
                  .cache();
          Mono<Void> discard = opened.flatMap(sink -> blocking(sink::discard)).onErrorComplete();
          return opened
              .flatMap(sink -> sink.writeAll(chunks).then(blocking(sink::commit)))
              .onErrorResume(error -> discard.then(Mono.error(error)))
              .doOnCancel(discard::subscribe);
        });
  }

  private Mono<Void> writeAll(Flux<ByteBuffer> chunks) {
    return blocking(this::keepPermissions)
        .thenMany(chunks)
        .doOnNext(chunk -> unwrittenChunks.incrementAndGet())
        .publishOn(Schedulers.boundedElastic(), CHUNKS_AHEAD)
        .handle(
            (chunk, sink) -> {
              try {
                while (chunk.hasRemaining()) {
                  channel.write(chunk);
                }
                unwrittenChunks.decrementAndGet();
              } catch (IOException e) {
                sink.error(e);
              }
            })
        .then();
  }

  /** A private file that is replaced stays private. */
  private void keepPermissions() throws IOException {
    if (temporary != null
        && Files.exists(target)
        && Files.getFileAttributeView(target, PosixFileAttributeView.class) != null) {
      Files.setPosixFilePermissions(temporary, Files.getPosixFilePermissions(target));
    }
  }

  private void commit() throws IOException {
    channel.close();
    if (temporary != null) {
      Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
    }
  }

  private void discard() throws IOException {
    try (channel) {
      // A pipe cannot be taken back, and its reader would take a close between messages for the
      // end.
      if (temporary == null && unwrittenChunks.get() == 0) {
        channel.write(Framing.FAILURE_MARKER.toByteBuffer());
      }
    } finally {
      if (temporary != null) {
        Files.deleteIfExists(temporary);
      }
    }
  }

  private static Mono<Void> blocking(FileAction action) {
    return Mono.fromCallable(
            () -> {
              action.run();
              return action;
            })
        .subscribeOn(Schedulers.boundedElastic())
        .then();
  }

  private interface FileAction {
    void run() throws IOException;
  }
}
