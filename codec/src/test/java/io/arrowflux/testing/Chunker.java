package io.arrowflux.testing;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntSupplier;
import org.reactivestreams.Subscription;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;

/** The ways in which a source may cut its bytes. */
public enum Chunker {
  WHOLE,
  BYTE_BY_BYTE,
  /** Seeded sizes from none to a few thousand bytes, in heap, read-only and direct buffers. */
  RANDOM,
  /** One buffer that is filled with rubbish after each {@code onNext}, as a pool might. */
  OVERWRITING;

  private static final int LARGEST = 1 << 12;

  public Flux<ByteBuffer> cut(byte[] bytes) {
    return Flux.defer(
        () -> {
          var random = new Random(Arrays.hashCode(bytes));
          IntSupplier sizes = () -> random.nextInt(2 << random.nextInt(12));
          return switch (this) {
            case WHOLE -> Flux.just(ByteBuffer.wrap(bytes));
            case BYTE_BY_BYTE ->
                Flux.range(0, bytes.length).map(at -> ByteBuffer.wrap(bytes, at, 1));
            case RANDOM -> slices(bytes, sizes).map(chunk -> disguised(chunk, random));
            case OVERWRITING -> overwriting(slices(bytes, sizes));
          };
        });
  }

  /** Chunks of one size, but for the last. */
  public static Flux<ByteBuffer> cut(byte[] bytes, int size) {
    return slices(bytes, () -> size);
  }

  /** All bytes of some chunks. It waits for them. */
  public static byte[] join(Flux<ByteBuffer> chunks) {
    var joined = new ByteArrayOutputStream();
    chunks.doOnNext(chunk -> joined.writeBytes(bytesOf(chunk))).blockLast(Streams.PATIENCE);
    return joined.toByteArray();
  }

  /** A copy of what remains in a buffer, whose position stays. */
  public static byte[] bytesOf(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.duplicate().get(bytes);
    return bytes;
  }

  private static Flux<ByteBuffer> slices(byte[] bytes, IntSupplier sizes) {
    return Flux.generate(
        () -> 0,
        (at, sink) -> {
          int size = Math.min(sizes.getAsInt(), bytes.length - at);
          sink.next(ByteBuffer.wrap(bytes, at, size));
          if (at + size == bytes.length) {
            sink.complete();
          }
          return at + size;
        });
  }

  private static ByteBuffer disguised(ByteBuffer chunk, Random random) {
    return switch (random.nextInt(8)) {
      case 0 -> ByteBuffer.allocateDirect(chunk.remaining()).put(chunk).flip();
      case 1 -> chunk.asReadOnlyBuffer();
      case 2 -> chunk.slice().order(ByteOrder.LITTLE_ENDIAN);
      default -> chunk;
    };
  }

  private static Flux<ByteBuffer> overwriting(Flux<ByteBuffer> chunks) {
    ByteBuffer pooled = ByteBuffer.allocate(LARGEST);
    return Flux.from(
        target ->
            chunks.subscribe(
                new BaseSubscriber<ByteBuffer>() {
                  @Override
                  protected void hookOnSubscribe(Subscription subscription) {
                    target.onSubscribe(this);
                  }

                  @Override
                  protected void hookOnNext(ByteBuffer chunk) {
                    target.onNext(pooled.clear().put(chunk).flip());
                    Arrays.fill(pooled.array(), (byte) 0xa5);
                  }

                  @Override
                  protected void hookOnComplete() {
                    target.onComplete();
                  }
                }));
  }
}
