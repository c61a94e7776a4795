package io.arrowflux.parquet;

import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * An open file. The channel is asynchronous, because a plain one would be closed by the interrupt
 * of a subscriber that cancels.
 */
record FileRanges(AsynchronousFileChannel file) implements ByteRanges {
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
                        bytes.limit(
                            bytes.position() + Math.min(READ_BYTES, length - bytes.position())),
                        offset + bytes.position())
                    .get();
          }
          return bytes.flip();
        });
  }

  /**
   * Runs a blocking read, and drops a failure that comes after a cancellation. {@code fromCallable}
   * would log that failure.
   */
  private static <T> Mono<T> blocking(Callable<T> read) {
    Mono<T> reading =
        Mono.create(
            sink -> {
              T result;
              try {
                result = read.call();
              } catch (Exception e) {
                sink.error(
                    e instanceof ExecutionException && e.getCause() != null ? e.getCause() : e);
                return;
              }
              sink.success(result);
            });
    return Mono.defer(
        () ->
            Schedulers.isInNonBlockingThread()
                ? reading.subscribeOn(Schedulers.boundedElastic())
                : reading);
  }
}
