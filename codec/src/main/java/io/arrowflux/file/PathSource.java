package io.arrowflux.file;

import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.decode.FileMessages;
import io.arrowflux.ipc.decode.Framer;
import io.arrowflux.ipc.decode.Message;
import io.arrowflux.memory.Bytes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Operators;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;

/** Reads the messages at a path: a complete file by its footer, and anything else front to back. */
public final class PathSource {
  /** The JDK stages each read in a direct buffer of the same size, which the thread then keeps. */
  private static final int READ_BYTES = 256 << 10;

  private final Path path;
  private final FileChannel channel;
  private final DecodeOptions options;
  private boolean opened;
  private @Nullable FileMessages byFooter;

  private final Framer framer;
  private final ByteBuffer chunk = ByteBuffer.allocate(READ_BYTES).flip();
  private boolean ended;

  private PathSource(Path path, DecodeOptions options) throws IOException {
    this.path = path;
    this.options = options;
    framer = Framer.create(options.withZeroCopy(false)); // the chunk is reused
    if (Files.isDirectory(path)) { // it would open, and then fail without naming the path
      throw new FileSystemException(path.toString(), null, "Is a directory");
    }
    channel = FileChannel.open(path);
  }

  public static Flux<Message> messages(Path path, DecodeOptions options) {
    return Flux.using(() -> new PathSource(path, options), PathSource::messages, PathSource::close)
        .subscribeOn(Schedulers.boundedElastic());
  }

  private Flux<Message> messages() {
    return Flux.generate(
        sink -> {
          try {
            Message message = next();
            if (message == null) {
              sink.complete();
            } else {
              sink.next(message);
            }
          } catch (IOException e) {
            sink.error(e);
          } catch (UncheckedIOException e) {
            sink.error(Objects.requireNonNull(e.getCause()));
          }
        });
  }

  private @Nullable Message next() throws IOException {
    if (!opened) {
      opened = true;
      byFooter =
          Files.isRegularFile(path)
              ? FileMessages.open(this::readAt, channel.size(), options)
              : null;
    }
    if (byFooter != null) {
      return byFooter.next();
    }
    while (!ended) {
      Message message = framer.next(chunk);
      if (message != null) {
        return message;
      }
      ended = channel.read(chunk.clear()) < 0;
      chunk.flip();
    }
    return framer.nextAfterEnd();
  }

  private Bytes readAt(long offset, int length) {
    byte[] bytes = new byte[length];
    try {
      for (int filled = 0; filled < length; ) {
        int count =
            channel.read(
                ByteBuffer.wrap(bytes, filled, Math.min(READ_BYTES, length - filled)),
                offset + filled);
        if (count < 0) {
          throw ArrowException.Kind.TRUNCATED.because(
              "the file shrank while it was read, and lacks %d bytes", length - filled);
        }
        filled += count;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Bytes.of(bytes);
  }

  /** Cancellation may come from an event loop, and closing waits for a read in progress. */
  private void close() {
    Schedulers.boundedElastic()
        .schedule(
            () -> {
              try {
                channel.close();
              } catch (IOException e) {
                Operators.onErrorDropped(e, Context.empty());
              }
            });
  }
}
