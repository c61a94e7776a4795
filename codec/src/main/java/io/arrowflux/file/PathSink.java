package io.arrowflux.file;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.WRITE;

import io.arrowflux.ipc.format.Framing;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.SignalType;
import reactor.core.scheduler.Schedulers;

/** Writes chunks to a path: to a file's replacement, or straight into a pipe or device. */
public final class PathSink {
  private static final int CHUNKS_AHEAD = 16;
  private static final int MOST_LINKS = 40;

  /**
   * The folders that {@code /dev/stdout} links into. A file that the shell has opened there must be
   * written into, and not replaced.
   */
  private static final Pattern DESCRIPTORS = Pattern.compile("/dev/fd|/proc/.+/fd");

  private final Path path;
  private final AtomicInteger unwrittenChunks = new AtomicInteger();
  private volatile @Nullable Replacement replacement;
  private volatile @Nullable FileChannel channel;
  private volatile boolean cancelled;

  private PathSink(Path path) {
    this.path = path;
  }

  public static Mono<Void> write(Path path, Flux<ByteBuffer> chunks) {
    return Mono.defer(
        () -> {
          var sink = new PathSink(path);
          return sink.blocking(sink::open)
              .then(sink.writeAll(chunks))
              .then(sink.blocking(sink::commit))
              .onErrorResume(error -> sink.blocking(sink::discard).then(Mono.error(error)))
              .doFinally(sink::discardIfCancelled)
              .doOnCancel(() -> sink.cancelled = true);
        });
  }

  static void writeFully(FileChannel to, ByteBuffer chunk) throws IOException {
    while (chunk.hasRemaining()) {
      to.write(chunk);
    }
  }

  private void open() throws IOException {
    Path target = replaceableTarget();
    if (target == null) {
      channel = FileChannel.open(path, WRITE, Files.isRegularFile(path) ? APPEND : WRITE);
    } else {
      var opened = new Replacement(target);
      replacement = opened;
      channel = opened.channel;
      opened.copyAttributes();
    }
  }

  /**
   * The file to replace, following links even to a file that does not exist yet. Null for a pipe,
   * device or descriptor, which must be written into.
   */
  private @Nullable Path replaceableTarget() throws IOException {
    Path target = path;
    for (int links = 0; !isDescriptor(target); links++) {
      if (!Files.isSymbolicLink(target)) {
        return Files.exists(target) && !Files.isRegularFile(target) ? null : target;
      }
      if (links == MOST_LINKS) {
        throw new FileSystemException(path.toString(), null, "Too many levels of symbolic links");
      }
      target = target.resolveSibling(Files.readSymbolicLink(target));
    }
    return null;
  }

  private static boolean isDescriptor(Path path) throws IOException {
    Path folder = path.toAbsolutePath().getParent();
    return folder != null
        && Files.exists(folder)
        && DESCRIPTORS.matcher(folder.toRealPath().toString()).matches();
  }

  private Mono<Void> writeAll(Flux<ByteBuffer> chunks) {
    return chunks
        .doOnNext(chunk -> unwrittenChunks.incrementAndGet())
        .publishOn(Schedulers.boundedElastic(), CHUNKS_AHEAD)
        .handle(
            (chunk, sink) -> {
              try {
                writeFully(Objects.requireNonNull(channel), chunk);
                unwrittenChunks.decrementAndGet();
              } catch (IOException e) {
                if (!cancelled) {
                  sink.error(e);
                }
              }
            })
        .then();
  }

  private void commit() throws IOException {
    Replacement file = replacement;
    if (file == null) {
      Objects.requireNonNull(channel).close();
    } else {
      file.commit();
    }
  }

  /**
   * Deletes the partial file at once if this thread may block, since a program that is told to stop
   * cancels and then exits.
   */
  private void discardIfCancelled(SignalType signal) {
    if (signal == SignalType.CANCEL) {
      if (replacement == null || Schedulers.isInNonBlockingThread()) {
        Schedulers.boundedElastic().schedule(this::discard);
      } else {
        discard();
      }
    }
  }

  private void discard() {
    Replacement file = replacement;
    try (FileChannel open = channel) {
      if (file != null) {
        file.discard();
      } else if (open != null && unwrittenChunks.getAndIncrement() == 0) {
        // Mark the failure. Otherwise a pipe's reader would take a close between two messages for
        // the normal end.
        open.write(Framing.FAILURE_MARKER.toByteBuffer());
      }
    } catch (IOException e) {
      // Ignored, so that the original failure is the one reported.
    }
  }

  /**
   * Runs an action on a thread that may block. If the write was cancelled meanwhile, it then
   * discards the output.
   */
  private Mono<Void> blocking(FileAction action) {
    return Mono.fromCallable(
            () -> {
              try {
                action.run();
              } catch (IOException e) {
                if (!cancelled) {
                  throw e;
                }
              }
              if (cancelled) {
                discard();
              }
              return action;
            })
        .subscribeOn(Schedulers.boundedElastic())
        .then();
  }

  private interface FileAction {
    void run() throws IOException;
  }
}
