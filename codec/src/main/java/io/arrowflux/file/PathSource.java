package io.arrowflux.file;

import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.framing.FileMessages;
import io.arrowflux.ipc.framing.FramedBytes;
import io.arrowflux.ipc.framing.Framer;
import io.arrowflux.ipc.framing.MemoryAccount;
import io.arrowflux.ipc.framing.Message;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/** Reads the messages at a path: a complete file by its footer, and anything else front to back. */
public final class PathSource {
  private final FileChannel channel;
  private final DecodeOptions options;

  /** 0 for a pipe or device. */
  private final long size;

  private final @Nullable MappedStorage mapped;
  private boolean opened;
  private @Nullable Supplier<@Nullable Message> byFooter;

  private final Framer framer;
  private final FramedBytes inOrder;
  private @Nullable ByteBuffer chunk;
  private long position;

  private PathSource(Path path, DecodeOptions options) throws IOException {
    boolean regular = Files.isRegularFile(path);
    channel = InputFiles.open(path);
    size = regular ? channel.size() : 0;
    boolean maps =
        options.zeroCopy() && size > 0 && path.getFileSystem().equals(FileSystems.getDefault());
    mapped = maps ? new MappedStorage(channel, size) : null;
    this.options = options.withZeroCopy(maps); // chunks that are not mapped are reused
    framer = Framer.create(this.options, MemoryAccount.UNLIMITED);
    inOrder = new FramedBytes(framer);
  }

  public static Flux<Message> messages(Path path, DecodeOptions options) {
    return Flux.using(
            () -> new PathSource(path, options),
            PathSource::messages,
            source -> InputFiles.close(source.channel))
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
      FileMessages file =
          FileMessages.open(mapped == null ? new ChannelStorage(channel) : mapped, size, options);
      byFooter = file == null ? null : mapped == null ? new ReadAhead(file)::next : file::next;
    }
    if (byFooter != null) {
      return byFooter.get();
    }
    Message message = inOrder.poll();
    while (message == null && !inOrder.hasEnded()) {
      int skipped = framer.skip(Math.max(0, size - position));
      position += skipped;
      ByteBuffer next = mapped == null ? read(skipped > 0) : window(mapped);
      position += next.remaining();
      if (next.hasRemaining()) {
        inOrder.offer(next);
      } else {
        inOrder.end();
      }
      message = inOrder.poll();
    }
    return message;
  }

  private ByteBuffer window(MappedStorage of) {
    return of.view(position, (int) Math.min(MappedStorage.WINDOW_BYTES, size - position));
  }

  private ByteBuffer read(boolean seek) throws IOException {
    if (chunk == null) {
      chunk = ByteBuffer.allocate(ChannelStorage.READ_BYTES);
    }
    if (seek) {
      channel.position(position);
    }
    channel.read(chunk.clear());
    return chunk.flip();
  }
}
