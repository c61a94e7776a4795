package io.arrowflux.cli;

import java.io.BufferedInputStream;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/** Reads a blocking {@link InputStream} on demand, on a thread that may block. */
final class InputChunks {
  private static final int READ_BYTES = 64 << 10;

  private InputChunks() {}

  /** Chunks of exactly the given size, but for the last. Without a size, whatever has arrived. */
  static Flux<ByteBuffer> of(Callable<InputStream> open, OptionalInt size) {
    return Flux.using(open, in -> size.isPresent() ? exact(in, size.getAsInt()) : asTheyArrive(in))
        .subscribeOn(Schedulers.boundedElastic());
  }

  private static Flux<ByteBuffer> exact(InputStream in, int size) {
    var buffered = new BufferedInputStream(in, READ_BYTES);
    return untilEmpty(() -> ByteBuffer.wrap(buffered.readNBytes(size)));
  }

  private static Flux<ByteBuffer> asTheyArrive(InputStream in) {
    byte[] reused = new byte[READ_BYTES]; // the decoder only borrows a chunk
    return untilEmpty(() -> ByteBuffer.wrap(reused, 0, Math.max(0, in.read(reused))));
  }

  private static Flux<ByteBuffer> untilEmpty(Callable<ByteBuffer> read) {
    return Flux.generate(
        sink -> {
          try {
            ByteBuffer chunk = read.call();
            if (chunk.hasRemaining()) {
              sink.next(chunk);
            } else {
              sink.complete();
            }
          } catch (Exception e) {
            sink.error(e);
          }
        });
  }
}
