package io.arrowflux.parquet;

import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.util.concurrent.Callable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** An open file. */
record FileRanges(FileChannel file) implements ByteRanges {
  /** The JDK stages each read in a direct buffer of the same size, which the thread then keeps. */
  private static final int READ_BYTES = 256 << 10;

  @Override
  public Mono<Long> size() {
    return blocking(file::size);
  }

  @Override
  public Mono<ByteBuffer> read(long offset, int length) {
    return blocking(
        () -> {
          ByteBuffer bytes = ByteBuffer.allocate(length);
          for (int count = 0; count >= 0 && bytes.position() < length; ) {
            count =
                file.read(
                    bytes.limit(bytes.position() + Math.min(READ_BYTES, length - bytes.position())),
                    offset + bytes.position());
          }
          return bytes.flip();
        });
  }

  /** Only a cancellation closes the file, and nobody listens after that. */
  private static <T> Mono<T> blocking(Callable<T> read) {
    Mono<T> reading =
        Mono.fromCallable(read)
            .onErrorResume(ClosedChannelException.class, cancelled -> Mono.never());
    return Mono.defer(
        () ->
            Schedulers.isInNonBlockingThread()
                ? reading.subscribeOn(Schedulers.boundedElastic())
                : reading);
  }
}
